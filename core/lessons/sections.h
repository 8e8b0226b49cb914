// The syntax of a lesson file: sections that hold "key: value" lines, paragraphs or code.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace mpilens::lessons
{

struct LineError : std::runtime_error {
    LineError(int lineNumber, const std::string& cause) : std::runtime_error(cause), line(lineNumber) {}

    int line;
};

struct Field {
    int line = 0;
    std::string key; ///< Empty for a paragraph, and for a line of code.
    std::string value;
};

struct Section {
    int line = 1;
    std::string name; ///< Empty for the text before the first heading.
    std::vector<Field> fields;
};

/// Throws LineError.
std::vector<Section> sectionsOf(std::string_view text);

/// Gives a section's values by key, and keeps `line` at the one in use, so that an InputError can be reported there.
class SectionFields
{
public:
    SectionFields(const Section& section, int& line) : m_section(section), m_line(line) {}

    /// Refuses any other key, an empty value, and a second use of a key that is not among `repeatable`.
    void allow(const std::vector<std::string>& keys, const std::vector<std::string>& repeatable = {}) const;
    bool has(const std::string& key) const;
    const std::string& value(const std::string& key) const;
    /// Calls `read` with each value of this key.
    void forEach(const std::string& key, const std::function<void(const std::string&)>& read) const;
    const std::vector<Field>& all() const { return m_section.fields; }

private:
    const Section& m_section;
    int& m_line;
};

/// Throws InputError, listing the choices, if `word` is not among them.
std::size_t indexIn(const std::vector<std::string>& choices, const std::string& word);

} // namespace mpilens::lessons
