// Values that carry their own labels, a line or a paragraph to a size: "Size: 4 Bytes, RTT: 5.2 microseconds".
#pragma once

#include "core/formats/table/layout.h"

#include <functional>
#include <map>

namespace mpilens::formats
{

/// Gathers labelled values into rows, with a column for each label.
class LabelledRows
{
public:
    using Sink = std::function<void(const Cells& row, const TableLine& firstLine)>;

    /// Labels other than `headings` add columns only if `growing`.
    LabelledRows(Cells headings, bool growing, Sink sink);

    /// Whether every value of the line went into a row, and there was one.
    bool take(const TableLine& line);
    void flush();
    const Cells& headings() const { return m_headings; }

private:
    bool namesSize(const std::string& label);

    Cells m_headings;
    bool m_growing;
    Sink m_sink;
    std::map<std::string, bool> m_sizeLabels;
    Cells m_row;
    std::size_t m_sizeColumn = 0;
    const TableLine* m_first = nullptr;
};

/// Has no rows unless the lines are of this kind.
Layout labelledLayout(std::span<const TableLine* const> sample);

} // namespace mpilens::formats
