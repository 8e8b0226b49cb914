#include "core/formats/table/labelled.h"

#include "core/base/text.h"
#include "core/formats/lines.h"
#include "core/formats/table/heading.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace mpilens::formats
{
namespace
{

constexpr std::size_t maxLabels = 64;
const std::string leadingLabel = "label";

struct LabelledValue {
    std::string label;
    std::string cell;
    Dimension dimension = Dimension::None;
    bool marked = false; ///< The label is the text's own, not one made up from the unit.
};

std::string_view stripped(std::string_view text)
{
    constexpr std::string_view marks = " \t:=,;|->\"";
    text.remove_prefix(std::min(text.find_first_not_of(marks), text.size()));
    return text.substr(0, text.find_last_not_of(marks) + 1);
}

std::vector<LabelledValue> labelledValues(std::string_view line)
{
    std::vector<LabelledValue> values;
    std::size_t start = 0;
    for (std::size_t at = 0; at < line.size() && values.size() <= maxLabels; ++at) {
        const bool boundary = at == 0 || holds(" \t:=,;|(", line.substr(at - 1, 1));
        const std::size_t length = boundary ? numberLength(line.substr(at)) : 0;
        if (length == 0)
            continue;
        auto label = line.substr(start, at - start);
        if (const auto cut = label.find_last_of(",;|"); cut != std::string_view::npos) {
            if (const auto lead = stripped(label.substr(0, cut)); values.empty() && !lead.empty())
                values.push_back({leadingLabel, std::string(lead)});
            label.remove_prefix(cut + 1);
        }
        const auto unitStart = std::min(line.find_first_not_of(" \t", at + length), line.size());
        auto word = line.substr(unitStart, line.find_first_of(" \t,;|:=)", unitStart) - unitStart);
        if (word.ends_with('.'))
            word.remove_suffix(1);
        // In "reps=10 bytes=8", the word is the next label.
        const auto unit = line.substr(unitStart + word.size()).starts_with('=') ? std::nullopt : unitNamed(word);
        start = unit ? unitStart + word.size() : at + length;
        LabelledValue value{std::string(stripped(label)), std::string(line.substr(at, start - at)),
                            unit ? unit->dimension : Dimension::None};
        value.marked = !value.label.empty();
        static const std::map<Dimension, std::string> labelByDimension = {
            {Dimension::Size, " size"}, {Dimension::Time, " time"}, {Dimension::Bandwidth, " bandwidth"}};
        if (unit && (!value.marked || (value.dimension == Dimension::Size && !readHeading(value.label).role)))
            value.label += labelByDimension.at(value.dimension);
        value.label = trimmed(value.label);
        values.push_back(std::move(value));
        at = start;
    }
    return values;
}

} // namespace

LabelledRows::LabelledRows(Cells headings, bool growing, Sink sink)
    : m_headings(std::move(headings)), m_growing(growing), m_sink(std::move(sink))
{
}

bool LabelledRows::namesSize(const std::string& label)
{
    const auto found = m_sizeLabels.find(label);
    if (found != m_sizeLabels.end())
        return found->second;
    const bool size = readHeading(label).role == ColumnRole::Size;
    if (m_sizeLabels.size() < 4 * maxLabels)
        m_sizeLabels[label] = size;
    return size;
}

bool LabelledRows::take(const TableLine& line)
{
    if (isComment(line.text))
        return false;
    auto values = labelledValues(line.text);
    if (std::ranges::none_of(values, &LabelledValue::marked))
        return false;
    const auto size = std::ranges::find_if(values, [&](const LabelledValue& value) { return namesSize(value.label); });
    if (size != values.end()) {
        flush();
        m_row.clear();
    } else if (m_row.empty() || std::ranges::none_of(values, [](const LabelledValue& value) {
                   return value.dimension != Dimension::None || readHeading(value.label).role;
               })) {
        return false;
    }
    bool all = true;
    for (auto value = values.begin(); value != values.end(); ++value) {
        const std::size_t column = std::ranges::find(m_headings, value->label) - m_headings.begin();
        if (column == m_headings.size() && m_growing && column < maxLabels)
            m_headings.push_back(value->label);
        if (column == m_headings.size()) {
            all = false;
            continue;
        }
        m_row.resize(m_headings.size());
        if (value == size)
            m_sizeColumn = column;
        if (!m_row[column].empty() && size != values.end())
            continue;
        // A label that comes again under one size is a repeat.
        if (!m_row[column].empty()) {
            flush();
            for (std::size_t i = 0; i < m_row.size(); ++i)
                if (i != m_sizeColumn)
                    m_row[i].clear();
        }
        m_row[column] = value->cell;
        m_first = m_first ? m_first : &line;
    }
    return all;
}

void LabelledRows::flush()
{
    if (const TableLine* first = std::exchange(m_first, nullptr))
        m_sink(m_row, *first);
}

Layout labelledLayout(std::span<const TableLine* const> sample)
{
    Layout layout;
    LabelledRows rows({}, true, [&](const Cells& row, const TableLine&) {
        if (numberCount(row) >= 2)
            layout.rows.push_back(row);
    });
    for (const TableLine* line : sample)
        rows.take(*line);
    rows.flush();
    layout.headings = rows.headings();
    layout.width = layout.headings.size();
    for (Cells& row : layout.rows)
        row.resize(layout.width);

    // Any log has a "size" somewhere. A table also says that something is a time or a rate, row after row.
    const auto measures = [&](const Cells& row) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const auto quantity = quantityIn(row[i]);
            const auto role =
                quantity ? readHeading(fmt::format("{} ({})", layout.headings[i], quantity->unit)).role : std::nullopt;
            if (role >= ColumnRole::Time && role <= ColumnRole::Bandwidth)
                return true;
        }
        return false;
    };
    std::erase_if(layout.rows, std::not_fn(measures));
    if (layout.rows.size() < 2 && sample.size() > 4)
        layout.rows.clear();
    return layout;
}

} // namespace mpilens::formats
