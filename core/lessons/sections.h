// The syntax of a lesson file: sections that hold either "key: value" lines or paragraphs.
#pragma once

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
    std::string key; ///< Empty for a paragraph.
    std::string value;
};

struct Section {
    int line = 1;
    std::string name; ///< Empty for the text before the first heading.
    std::vector<Field> fields;
};

/// Throws LineError.
std::vector<Section> sectionsOf(std::string_view text);

} // namespace mpilens::lessons
