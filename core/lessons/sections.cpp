#include "core/lessons/sections.h"

#include "core/base/text.h"

#include <algorithm>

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

} // namespace mpilens::lessons
