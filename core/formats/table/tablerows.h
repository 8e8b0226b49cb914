// Turns the rows of a hand-made table into series, once the role of each column is known.
#pragma once

#include "core/formats/table/table.h"

#include <unordered_map>

namespace mpilens::formats
{

/// The columns that make one series.
struct Measure {
    std::string name;
    SeriesTraits traits;
    std::vector<std::size_t> times; ///< Several are repeats of one measurement.
    std::optional<std::size_t> minimum, maximum, bandwidth;
};

class TableRows
{
public:
    TableRows(const TableGuess& guess, Collector& collector);

    /// Text between rows. It titles a block if the sizes start again after it.
    void setTitle(std::string_view text);

    /// False if the row has no size.
    bool add(const Cells& cells, long line);
    void finish();

private:
    std::string furtherName(std::size_t column) const;
    std::optional<double> valueAt(const std::string& cell, std::size_t column) const;
    void startBlockIfTitled(const std::string& key, Bytes bytes);
    std::optional<Point> pointOf(const Measure& measure, const Cells& cells, long line);
    void reportMissing(const std::string& cell, long line);
    SeriesBuilder& start(const Measure& measure, const Cells& cells, long line);

    const TableGuess& m_guess;
    Collector& m_out;
    std::vector<Measure> m_measures;
    std::vector<std::optional<double>> m_values; ///< Of the row being added.
    std::vector<NamedUnit> m_units;
    std::size_t m_size = 0;
    std::vector<std::size_t> m_keys;
    std::vector<std::pair<std::size_t, std::string>> m_further;
    std::unordered_map<std::string, std::vector<SeriesBuilder*>> m_block; ///< By the cells of the keys.
    std::vector<std::pair<SeriesBuilder*, std::string>> m_titles;
    std::string m_title;
    std::string m_nextTitle;
    long m_blocks = 0;
};

} // namespace mpilens::formats
