#include "core/base/text.h"
#include "core/formats/lines.h"
#include "core/formats/table/heading.h"
#include "core/formats/table/table.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <set>

namespace mpilens::formats
{
namespace
{

/// What a column's first cells look like.
struct Profile {
    std::size_t filled = 0;
    std::size_t numbers = 0;
    std::size_t distinct = 0;
    bool whole = true;
    bool counting = false; ///< 1, 2, 3...
    double powers = 0;     ///< The share that are powers of two.
    double rising = 0;     ///< The share of steps that do not fall.
    double largest = 0;
    std::string unit;

    bool numeric() const { return numbers > 0 && 2 * numbers >= filled; }
};

char findDecimalMark(const Layout& layout, std::string& problem)
{
    long points = 0;
    long commas = 0;
    std::string_view doubtful;
    for (const Cells& row : layout.rows) {
        for (const auto& cell : row) {
            const auto number = quantityIn(cell).value_or(Quantity{}).number;
            const char shown = decimalMarkShown(number);
            points += shown == '.' ? 1 : 0;
            commas += shown == ',' ? 1 : 0;
            if (shown == 0 && doubtful.empty() && holds(number, ","))
                doubtful = number;
        }
    }
    if (points == 0 && commas == 0 && !doubtful.empty())
        problem = fmt::format("the comma in '{}' could mark decimals or thousands. Say which with --decimal comma or "
                              "--decimal point",
                              doubtful);
    return commas > points ? ',' : '.';
}

Profile profileOf(const Layout& layout, std::size_t column, char decimalMark, std::vector<double>& values)
{
    Profile profile;
    std::set<std::string_view> texts;
    std::size_t fractions = 0;
    std::size_t unitSteps = 0;
    double previous = -1;
    for (const Cells& row : layout.rows) {
        const auto quantity = quantityIn(row[column]);
        if (quantity && profile.unit.empty())
            profile.unit = quantity->unit;
        // With the cell's own unit applied, so that 1 MiB follows 512 KiB.
        const auto unit = quantity ? unitNamed(quantity->unit).value_or(NamedUnit{}) : NamedUnit{};
        const auto value = quantity ? valueOf(quantity->number, decimalMark, unit.scale) : std::nullopt;
        values.push_back(value.value_or(NAN));
        profile.filled += row[column].empty() ? 0 : 1;
        texts.insert(row[column]);
        if (!value)
            continue;
        ++profile.numbers;
        int exponent = 0;
        fractions += *value != std::floor(*value) || *value < 0 ? 1 : 0;
        profile.powers += *value == 0 || std::frexp(*value, &exponent) == 0.5 ? 1 : 0;
        profile.rising += *value >= previous ? 1 : 0;
        unitSteps += *value == previous + 1 ? 1 : 0;
        profile.largest = std::max(profile.largest, *value);
        previous = *value;
    }
    const auto count = static_cast<double>(std::max<std::size_t>(profile.numbers, 1));
    profile.powers /= count;
    profile.rising /= count;
    profile.whole = 10 * fractions <= profile.numbers;
    profile.counting = unitSteps > 1 && 2 * unitSteps > profile.numbers;
    profile.distinct = texts.size();
    return profile;
}

class RoleGuess
{
public:
    RoleGuess(const Layout& layout, const ReadOptions& options) : m_options(options), m_values(layout.width)
    {
        m_guess.problem = layout.problem;
        m_guess.decimalMark = options.decimalMark ? options.decimalMark : findDecimalMark(layout, m_guess.problem);
        m_guess.rows = layout.rows;
        for (std::size_t i = 0; i < layout.width; ++i) {
            m_profiles.push_back(profileOf(layout, i, m_guess.decimalMark, m_values[i]));
            m_guess.columns.push_back({layout.headings.empty() ? "" : layout.headings[i]});
            m_roles.push_back(statedRole(i));
        }
    }

    TableGuess finish()
    {
        applyOptions();
        if (m_options.columns.empty()) {
            guessSize();
            guessMeasurements();
            guessKeys();
        }
        for (std::size_t i = 0; i < m_roles.size(); ++i)
            m_guess.columns[i].role = m_roles[i].value_or(ColumnRole::Other);
        if (count(ColumnRole::Size) == 0)
            fail("there are no sizes: no column holds whole numbers of bytes. Add one, or name it with --size-column");
        if (count(ColumnRole::Size) > 1)
            fail("--columns names more than one size");
        if (count(ColumnRole::Time) + count(ColumnRole::Bandwidth) == 0)
            fail("no column holds a time or a bandwidth. Name one with --time-column or --columns");
        if (m_guess.problem.empty())
            guessUnits(m_guess, m_values, m_options);
        return std::move(m_guess);
    }

private:
    long count(ColumnRole role) const { return std::ranges::count(m_roles, role); }
    std::size_t placeOf(ColumnRole role) const { return std::ranges::find(m_roles, role) - m_roles.begin(); }

    void fail(const std::string& problem)
    {
        if (m_guess.problem.empty())
            m_guess.problem = problem;
    }

    void guess(std::size_t column, ColumnRole role)
    {
        m_roles[column] = role;
        m_guess.columns[column].guessed = true;
    }

    std::optional<ColumnRole> statedRole(std::size_t i)
    {
        const Profile& profile = m_profiles[i];
        TableColumn& column = m_guess.columns[i];
        const Heading heading = readHeading(column.heading + (profile.unit.empty() ? "" : " (" + profile.unit + ")"));
        column.unit = heading.unit.empty() ? profile.unit : heading.unit;
        if (profile.filled == 0)
            return ColumnRole::Skip;
        // Text that differs in every row, such as a date, sets no series apart.
        if (!profile.numeric())
            return heading.role == ColumnRole::Other || 2 * profile.distinct > profile.filled + 1 ? ColumnRole::Other
                                                                                                  : ColumnRole::Key;
        if (heading.role == ColumnRole::Size && count(ColumnRole::Size) > 0) {
            // Of two sizes, the message's is the one that varies more, and then the one with a unit.
            const std::size_t first = placeOf(ColumnRole::Size);
            if (std::pair(profile.distinct, !column.unit.empty()) <=
                std::pair(m_profiles[first].distinct, !m_guess.columns[first].unit.empty()))
                return std::nullopt;
            m_roles[first].reset();
        }
        return heading.role;
    }

    void choose(const std::string& name, ColumnRole role)
    {
        const auto& columns = m_guess.columns;
        const auto named = std::ranges::find_if(columns, [&](const TableColumn& column) {
            return lowerCase(column.heading) == lowerCase(name) ||
                   lowerCase(readHeading(column.heading).name) == lowerCase(name);
        });
        const Bytes place = named != columns.end() ? named - columns.begin() : wholeNumber(name).value_or(0) - 1;
        if (place >= 0 && place < std::ssize(columns))
            m_roles[place] = role;
        else
            fail(
                fmt::format("there is no column '{}'. Give a heading, or a number from 1 to {}", name, columns.size()));
    }

    void applyOptions()
    {
        const auto& choices = m_options.columns;
        if (!choices.empty() && choices.size() > m_roles.size())
            fail(fmt::format("--columns names {} columns, and the table has {}", choices.size(), m_roles.size()));
        for (std::size_t i = 0; i < m_roles.size() && !choices.empty(); ++i)
            m_roles[i] = i < choices.size() ? choices[i].role : ColumnRole::Other;
        const auto clear = [&](ColumnRole role) {
            std::ranges::replace(m_roles, std::optional(role), ColumnRole::Other);
        };
        if (!m_options.sizeColumn.empty()) {
            clear(ColumnRole::Size);
            choose(m_options.sizeColumn, ColumnRole::Size);
        }
        if (!m_options.timeColumns.empty())
            clear(ColumnRole::Time);
        for (const auto& name : m_options.timeColumns)
            choose(name, ColumnRole::Time);
    }

    void guessSize()
    {
        if (count(ColumnRole::Size) > 0)
            return;
        std::optional<std::size_t> best;
        const auto merit = [&](std::size_t i) {
            const Profile& p = m_profiles[i];
            const bool doubling = p.powers > 0.7;
            return std::tuple(p.distinct > 1, !p.counting, doubling, doubling ? p.largest : p.rising > 0.7);
        };
        for (std::size_t i = 0; i < m_roles.size(); ++i)
            if (!m_roles[i] && m_profiles[i].whole && (!best || merit(i) > merit(*best)))
                best = i;
        if (best)
            guess(*best, ColumnRole::Size);
    }

    /// Whether size / time is a constant multiple of the column.
    bool followsRate(std::size_t column, std::size_t time) const
    {
        std::vector<double> ratios;
        const auto& sizes = m_values[placeOf(ColumnRole::Size)];
        for (std::size_t row = 0; row < sizes.size(); ++row)
            if (const double ratio = sizes[row] / m_values[time][row] / m_values[column][row]; std::isnormal(ratio))
                ratios.push_back(ratio);
        std::ranges::sort(ratios);
        return ratios.size() > 2 && ratios[ratios.size() * 3 / 4] < 1.02 * ratios[ratios.size() / 4];
    }

    void guessMeasurements()
    {
        // A minimum or maximum alone is the time.
        for (const ColumnRole role : {ColumnRole::Minimum, ColumnRole::Maximum})
            if (count(ColumnRole::Time) == 0)
                std::ranges::replace(m_roles, std::optional(role), ColumnRole::Time);
        const std::size_t size = placeOf(ColumnRole::Size);
        if (count(ColumnRole::Time) + count(ColumnRole::Bandwidth) > 0 || size == m_roles.size())
            return;
        const auto open = [&](std::size_t i) { return !m_roles[i] && m_profiles[i].numeric(); };
        for (std::size_t i = 0; i < m_roles.size(); ++i) {
            const std::size_t time = placeOf(ColumnRole::Time);
            if (open(i) && time < i && followsRate(i, time))
                guess(i, ColumnRole::Bandwidth);
            else if (open(i) && !m_profiles[i].whole)
                guess(i, ColumnRole::Time);
        }
        const bool found = count(ColumnRole::Time) > 0;
        for (std::size_t i = size + 1; i < m_roles.size() && !found; ++i)
            if (open(i) && (m_profiles[i].distinct > 1 || i + 1 == m_roles.size()))
                guess(i, ColumnRole::Time);
    }

    /// A column of a few whole numbers is a key if each of them has its own sweep over the sizes.
    void guessKeys()
    {
        const std::size_t size = placeOf(ColumnRole::Size);
        for (std::size_t i = 0; i < m_roles.size() && size < m_roles.size(); ++i) {
            const Profile& profile = m_profiles[i];
            if (m_roles[i] || !profile.whole || profile.distinct < 2 || profile.counting ||
                2 * profile.distinct > profile.numbers)
                continue;
            std::set<std::pair<std::string_view, std::string_view>> pairs;
            for (const Cells& row : m_guess.rows)
                pairs.emplace(row[size], row[i]);
            if (2 * pairs.size() >= 3 * m_profiles[size].distinct)
                guess(i, ColumnRole::Key);
        }
    }

    const ReadOptions& m_options;
    TableGuess m_guess;
    std::vector<std::vector<double>> m_values;
    std::vector<Profile> m_profiles;
    std::vector<std::optional<ColumnRole>> m_roles;
};

} // namespace

TableGuess guessColumns(const Layout& layout, const ReadOptions& options)
{
    TableGuess guess = RoleGuess(layout, options).finish();
    if (guess.problem.empty() && layout.rows.size() == 1 && layout.headings.empty() && options.columns.empty())
        guess.problem = "one line of numbers is too little to tell what they are. Say so with --columns";
    return guess;
}

std::string columnLabel(const TableGuess& guess, std::size_t column)
{
    const std::string& heading = guess.columns[column].heading;
    return heading.empty() ? fmt::format("column {}", column + 1) : fmt::format("'{}'", heading);
}

} // namespace mpilens::formats
