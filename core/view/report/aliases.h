// Gives names their aliases in a masked report. Equal names get one alias, and different names never share one.
#pragma once

#include <map>
#include <string>

namespace mpilens
{

class Aliases
{
public:
    /// All of the text becomes `kind` and a number: "user1". Empty text stays empty.
    std::string whole(const std::string& kind, const std::string& text);
    /// "host1", or "host1.domain1" for a name with a domain.
    std::string host(const std::string& name);

    /// Keeps the punctuation, numbers and public words. Any other word becomes its alias as a host, or else "name1".
    std::string words(const std::string& text, bool keepsModelNumbers = false);
    /// Keeps a public product name and its version number. Builders add what they like after that, so it gets an alias.
    std::string version(const std::string& text);

    /// For text that the user wrote for the report: only the hosts, users and domains seen so far are replaced.
    std::string withoutKnownNames(const std::string& text) const;

private:
    bool isClean(const std::string& word) const;

    std::map<std::string, std::map<std::string, std::string>> m_aliases; ///< By kind, then by name.
    std::map<std::string, std::string> m_hosts;                          ///< By full name.
};

} // namespace mpilens
