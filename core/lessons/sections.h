// The syntax of a lesson file: sections that hold either "key: value" lines or paragraphs.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace mpilens::lessons
{

struct LineFault : std::runtime_error {
    LineFault(int faultyLine, const std::string& cause) : std::runtime_error(cause), line(faultyLine) {}

    int line;
};

struct Field {
    int line = 0;
    std::string key; ///< Empty for a paragraph.
    std::string value;
};

struct Section {
    int line = 1;
    std::string name; ///< Empty for what stands before the first heading.
    std::vector<Field> fields;
};

/// Throws LineFault.
std::vector<Section> sectionsOf(std::string_view text);

} // namespace mpilens::lessons
