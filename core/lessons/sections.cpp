#include "core/lessons/sections.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace mpilens::lessons
{

std::vector<Section> sectionsOf(std::string_view text)
{
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (text.starts_with(byteOrderMark))
        text.remove_prefix(byteOrderMark.size());
    std::vector<Section> sections(1);
    bool open = false; // Whether the next line can continue the last field.
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view raw = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(raw.size() + 1, text.size()));
        std::string line(trimmed(raw));
        std::ranges::replace(line, '\t', ' ');
        line = printable(line);
        auto& fields = sections.back().fields;
        const bool prose = sections.back().name == "intro" || sections.back().name == "explain";
        // In code, #include is no comment.
        if (sections.back().name == "code" && !raw.starts_with('[') && !raw.starts_with("# ")) {
            const std::string_view code = raw.substr(0, raw.find_last_not_of(" \t\r") + 1);
            fields.push_back({number, {}, printable(replaced(code, "\t", "    "))});
            continue;
        }
        if (line.starts_with('#'))
            continue;
        if (line.empty()) {
            open = false;
        } else if (raw.starts_with('[')) {
            if (!line.ends_with(']') || line.size() == 2)
                throw LineError(number, "a heading is a name in square brackets, alone on its line.");
            sections.push_back({number, line.substr(1, line.size() - 2)});
            open = false;
        } else if (open && (prose ? !raw.starts_with("if ") && !raw.starts_with("else ") && !raw.starts_with("else:")
                                  : raw.front() == ' ' || raw.front() == '\t')) {
            fields.back().value += (fields.back().value.empty() ? "" : " ") + line;
        } else if (prose) {
            fields.push_back({number, {}, line});
            open = true;
        } else {
            const auto colon = line.find(':');
            if (colon == std::string::npos || colon == 0)
                throw LineError(number, "this is not 'name: value'. Indent a line that continues the one above.");
            fields.push_back(
                {number, std::string(trimmed(line.substr(0, colon))), std::string(trimmed(line.substr(colon + 1)))});
            open = true;
        }
    }
    return sections;
}

void SectionFields::allow(const std::vector<std::string>& keys, const std::vector<std::string>& repeatable) const
{
    std::set<std::string> seen;
    for (const Field& field : m_section.fields) {
        m_line = field.line;
        indexIn(keys, field.key);
        if (field.value.empty())
            throw InputError("'{}' has no value.", field.key);
        if (!seen.insert(field.key).second && std::ranges::count(repeatable, field.key) == 0)
            throw InputError("'{}' is given twice.", field.key);
    }
}

bool SectionFields::has(const std::string& key) const
{
    return std::ranges::count(m_section.fields, key, &Field::key) > 0;
}

const std::string& SectionFields::value(const std::string& key) const
{
    const auto found = std::ranges::find(m_section.fields, key, &Field::key);
    m_line = found == m_section.fields.end() ? m_section.line : found->line;
    if (found == m_section.fields.end())
        throw InputError("'{}:' is missing{}.", key,
                         m_section.name.empty() ? " at the top" : " from [" + m_section.name + "]");
    return found->value;
}

void SectionFields::forEach(const std::string& key, const std::function<void(const std::string&)>& read) const
{
    for (const Field& field : m_section.fields) {
        if (field.key != key)
            continue;
        m_line = field.line;
        read(field.value);
    }
}

std::size_t indexIn(const std::vector<std::string>& choices, const std::string& word)
{
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end())
        throw InputError("'{}' is not one of {}.", word, joined(choices, ", "));
    return found - choices.begin();
}

} // namespace mpilens::lessons
