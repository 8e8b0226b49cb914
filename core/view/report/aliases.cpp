#include "core/view/report/aliases.h"

#include "core/base/text.h"
#include "core/view/report/vocabulary.h"

#include <algorithm>
#include <regex>

namespace mpilens
{
namespace
{

constexpr std::string_view wordSeparators = " \t,;=^()";

/// A colon ends a word only before a space, so that an IPv6 address stays in one piece.
std::size_t endOfWord(const std::string& text, std::size_t start)
{
    const std::size_t end = std::min(text.find_first_of(wordSeparators, start), text.size());
    return end > start && end < text.size() && text.compare(end - 1, 2, ": ") == 0 ? end - 1 : end;
}

bool isLetterOrDigit(char character)
{
    return std::isalnum(static_cast<unsigned char>(character)) != 0;
}

} // namespace

std::string Aliases::whole(const std::string& kind, const std::string& text)
{
    auto& aliases = m_aliases[kind];
    return text.empty() ? text : aliases.try_emplace(text, kind + std::to_string(aliases.size() + 1)).first->second;
}

std::string Aliases::host(const std::string& name)
{
    const auto dot = name.find('.');
    const bool hasDomain = dot != std::string::npos && dot + 1 < name.size() &&
                           std::isalpha(static_cast<unsigned char>(name.front())) != 0;
    std::string alias = whole("host", hasDomain ? name.substr(0, dot) : name);
    if (hasDomain)
        alias += '.' + whole("domain", name.substr(dot + 1));
    m_hosts[name] = alias;
    return alias;
}

/// Public words joined by dashes, dots or underscores are clean too. With a number they are not: "node-43" is a host.
bool Aliases::isClean(const std::string& word) const
{
    if (isPublicWord(word) || isNumericWord(word))
        return true;
    if (std::ranges::any_of(m_aliases, [&](const auto& kind) {
            return kind.second.contains(word) && (kind.first == "host" || kind.first == "user");
        }))
        return false;
    std::string spaced = word;
    std::ranges::replace_if(spaced, [](char mark) { return mark == '-' || mark == '_' || mark == '.'; }, ' ');
    return std::ranges::all_of(split(spaced, ' '), [](const auto& part) { return part.empty() || isPublicWord(part); });
}

std::string Aliases::words(const std::string& text, bool keepsModelNumbers)
{
    std::string masked;
    for (std::size_t at = 0; at < text.size();) {
        const std::string word = text.substr(at, endOfWord(text, at) - at);
        if (word.empty())
            masked += text[at];
        else if (isClean(word) || (keepsModelNumbers && isModelNumber(word)))
            masked += word;
        else
            masked += m_hosts.contains(word) || m_aliases["host"].contains(word) ? host(word) : whole("name", word);
        at += std::max<std::size_t>(word.size(), 1);
    }
    return masked;
}

std::string Aliases::version(const std::string& text)
{
    static const std::regex release(R"(((?:[A-Za-z][A-Za-z2()]*[\s:]+)*)v?\d+(?:\.\d+){0,2}(?!\d|\.\d|:))");
    static const std::regex punctuation(R"([\s:()]+)");
    const auto allClean = [&](const std::string& phrase) {
        return std::ranges::all_of(split(phrase, ' '), [&](const std::string& word) { return isClean(word); });
    };
    // std::regex recurses for each character, so it sees only the start. A match near the cut could be part of an
    // address.
    constexpr std::ptrdiff_t searched = 256;
    const std::string start = text.substr(0, searched);
    std::smatch match;
    if (!std::regex_search(start, match, release, std::regex_constants::match_continuous) ||
        match.length() > searched - 2 || !allClean(std::regex_replace(match.str(1), punctuation, " ")))
        return allClean(text) ? text : whole("name", text);
    const std::string kept = match.str();
    return kept == text ? text : kept + ", " + whole("build", text.substr(kept.size()));
}

std::string Aliases::withoutKnownNames(const std::string& text) const
{
    std::multimap<std::size_t, std::pair<std::string, std::string>, std::greater<>> longestFirst;
    for (const auto& [kind, aliases] : m_aliases)
        for (const auto& [name, alias] : aliases)
            if ((kind == "host" || kind == "domain" || kind == "user") && !isNumericWord(name))
                longestFirst.insert({name.size(), {lowerCase(name), alias}});
    const std::string lower = lowerCase(text);
    std::string masked;
    for (std::size_t at = 0; at < text.size();) {
        const auto known = std::ranges::find_if(longestFirst, [&](const auto& entry) {
            return (at == 0 || !isLetterOrDigit(lower[at - 1])) &&
                   lower.compare(at, entry.first, entry.second.first) == 0 && !isLetterOrDigit(lower[at + entry.first]);
        });
        masked += known == longestFirst.end() ? text.substr(at, 1) : known->second.second;
        at += known == longestFirst.end() ? 1 : known->first;
    }
    return masked;
}

} // namespace mpilens
