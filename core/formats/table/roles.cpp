#include "core/base/text.h"
#include "core/formats/loggedorigin.h"
#include "core/formats/shape.h"
#include "core/formats/table/table.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <ranges>
#include <set>

namespace mpilens::formats
{
namespace
{

/// What a column's heading and first cells say.
struct Profile {
    Heading heading;
    std::vector<double> values;
    std::size_t distinct = 0;
    bool whole = true;
    bool hasUnit = false;
    bool open = false; ///< It holds numbers, and nothing has said what they are.
};

class RoleGuess
{
public:
    RoleGuess(const Layout& layout, const ReadOptions& options) : m_layout(layout), m_options(options)
    {
        m_guess = {.rows = layout.rows, .decimalMark = options.decimalMark, .problem = layout.problem};
        if (options.decimalMark == 0)
            m_guess.decimalMark = decimalMarkOf(layout.rows, m_guess.problem);
        for (std::size_t i = 0; i < layout.width; ++i)
            addColumn(i);
    }

    TableGuess finish()
    {
        applyOptions();
        if (m_options.columns.empty()) {
            chooseSize();
            guessKeys();
            guessMeasurements();
            setZeroTimesAside();
        }
        if (!has(ColumnRole::Size))
            fail(m_layout.headings.empty() ? "there are no sizes: no column is a sweep of sizes in bytes. Add one, or "
                                             "name it with --size-column"
                                           : "there are no sizes: no heading names them. If a column holds message "
                                             "sizes, name it with --size-column");
        if (!has(ColumnRole::Time) && !has(ColumnRole::Bandwidth))
            fail("no column is known to hold a time or a bandwidth. Name one with --time-column or --columns");
        if (m_guess.problem.empty() && m_options.columns.empty())
            checkSizes(columnWith(m_guess, ColumnRole::Size));
        if (m_guess.problem.empty())
            guessUnits(m_guess, m_layout.title, m_options);
        return std::move(m_guess);
    }

private:
    bool has(ColumnRole role) const { return hasColumn(m_guess, role); }
    void fail(const std::string& problem) { m_guess.problem = m_guess.problem.empty() ? problem : m_guess.problem; }

    std::optional<ColumnRole> roleInOptions() const
    {
        const bool timed = !m_options.timeUnit.empty() || m_options.roundTrip;
        if (timed != m_options.bandwidthUnit.empty())
            return std::nullopt;
        return timed ? ColumnRole::Time : ColumnRole::Bandwidth;
    }

    /// Whoever gives a unit for two columns says that they are sizes and measurements.
    bool isStatedPair() const { return m_layout.width == 2 && roleInOptions(); }

    void assign(std::size_t column, ColumnRole role, bool guessed)
    {
        m_guess.columns[column].role = role;
        m_guess.columns[column].guessed = guessed;
        m_profiles[column].open = false;
    }

    void reassign(ColumnRole from, ColumnRole to)
    {
        for (TableColumn& column : m_guess.columns)
            column.role = column.role == from ? to : column.role;
    }

    void addColumn(std::size_t i)
    {
        TableColumn& column = m_guess.columns.emplace_back(m_layout.headings.empty() ? "" : m_layout.headings[i]);
        Profile& profile = m_profiles.emplace_back(readHeading(column.heading));
        std::set<std::string_view> texts;
        std::size_t filled = 0;
        std::size_t numbers = 0;
        std::string cellUnit;
        for (const Cells& row : m_layout.rows) {
            filled += row[i].find_first_not_of("&\\") == std::string::npos ? 0 : 1; // LaTeX's marks are no text.
            texts.insert(row[i]);
            if (const auto quantity = quantityIn(row[i])) {
                ++numbers;
                cellUnit = cellUnit.empty() ? quantity->unit : cellUnit;
                profile.whole &= quantity->number.find_first_of(".,-") == std::string_view::npos;
            }
        }
        profile.distinct = texts.size();
        profile.hasUnit = !cellUnit.empty() || !profile.heading.unit.empty();
        const auto role = cellUnit.empty() ? profile.heading.role
                                           : readHeading(fmt::format("{} ({})", column.heading, cellUnit)).role;
        column.unit = profile.heading.unit;
        column.role = role.value_or(ColumnRole::Other);
        profile.values = valuesOf(m_guess, i);
        profile.open = !role;
        if (m_options.datesAreKeys && 2 * profile.distinct <= filled && !dateInCell(*texts.rbegin()).empty()) {
            assign(i, ColumnRole::Key, false);
            return;
        }
        if (numbers > 0 && 2 * numbers >= filled)
            return;
        // Text that differs in every row, such as a date, sets no series apart.
        const bool isKey = role != ColumnRole::Other && 2 * profile.distinct <= filled + 1;
        const ColumnRole textRole = isKey ? ColumnRole::Key : ColumnRole::Other;
        assign(i, filled == 0 ? ColumnRole::Skip : textRole, false);
    }

    void choose(const std::string& name, ColumnRole role)
    {
        std::size_t place = 0;
        while (place < m_layout.width && lowerCase(m_guess.columns[place].heading) != lowerCase(name) &&
               lowerCase(m_profiles[place].heading.name) != lowerCase(name))
            ++place;
        if (place == m_layout.width)
            place = wholeNumber(name).value_or(0) - 1;
        if (place < m_layout.width)
            assign(place, role, false);
        else
            fail(fmt::format("there is no column '{}'. The table's are {}", name,
                             m_layout.headings.empty() ? fmt::format("numbered from 1 to {}", m_layout.width)
                                                       : fmt::format("'{}'", joined(m_layout.headings, "', '"))));
    }

    void applyOptions()
    {
        const auto& choices = m_options.columns;
        if (choices.size() > m_layout.width && choices.back().role != ColumnRole::Skip)
            fail(fmt::format("--columns names {} columns, and the table has {}", choices.size(), m_layout.width));
        for (std::size_t i = 0; i < m_layout.width && !choices.empty(); ++i)
            assign(i, i < choices.size() ? choices[i].role : ColumnRole::Other, false);
        if (!m_options.sizeColumn.empty()) {
            reassign(ColumnRole::Size, ColumnRole::Other);
            choose(m_options.sizeColumn, ColumnRole::Size);
        }
        if (!m_options.timeColumns.empty())
            reassign(ColumnRole::Time, ColumnRole::Other);
        for (const auto& name : m_options.timeColumns)
            choose(name, ColumnRole::Time);
        if (!m_options.divideBy.empty() && !scaled(m_options.divideBy)) {
            reassign(ColumnRole::Iterations, ColumnRole::Other);
            choose(m_options.divideBy, ColumnRole::Iterations);
        }
    }

    /// Of two sizes, the message's is one that varies and has a unit. Only without a header may the values alone show
    /// them, and then they must go past where rank counts usually stop.
    void chooseSize()
    {
        auto& columns = m_guess.columns;
        const bool stated = has(ColumnRole::Size);
        const auto merit = [&](std::size_t i) {
            const Profile& profile = m_profiles[i];
            const bool swept = m_layout.headings.empty() && isGeometricSweep(profile.values) &&
                               std::ranges::any_of(profile.values, [](double n) { return n > 512; });
            const bool candidate =
                stated ? columns[i].role == ColumnRole::Size : profile.open && (swept || (i == 0 && isStatedPair()));
            return std::tuple(candidate, profile.distinct > 1, profile.hasUnit, profile.distinct);
        };
        const std::size_t best = std::ranges::max(std::views::iota(std::size_t{0}, columns.size()), {}, merit);
        if (std::get<0>(merit(best)))
            assign(best, ColumnRole::Size, !stated);
        // Tables side by side each have their sizes, under one heading.
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i].role == ColumnRole::Size && columns[i].heading != columns[best].heading) {
                columns[i].role = ColumnRole::Other;
                m_profiles[i].open = true;
            }
        }
    }

    /// A column of a few whole numbers is a key if each of them has its own sweep over the sizes.
    void guessKeys()
    {
        const std::size_t size = columnWith(m_guess, ColumnRole::Size);
        const bool measured = has(ColumnRole::Time) || has(ColumnRole::Bandwidth);
        for (std::size_t i = 0; i + (measured ? 0 : 1) < m_layout.width && size < m_layout.width; ++i) {
            std::set<std::pair<std::string_view, std::string_view>> pairs;
            for (const Cells& row : m_layout.rows)
                pairs.emplace(row[size], row[i]);
            if (const Profile& profile = m_profiles[i]; profile.open && profile.whole && !profile.heading.countsItems &&
                                                        2 * profile.distinct <= m_layout.rows.size() &&
                                                        2 * pairs.size() >= 3 * m_profiles[size].distinct)
                assign(i, ColumnRole::Key, true);
        }
    }

    /// Where no heading names a measurement, the title, a unit in the options or the shape of the values must.
    void guessMeasurements()
    {
        // A minimum or maximum alone is the time.
        for (const ColumnRole role : {ColumnRole::Minimum, ColumnRole::Maximum})
            if (!has(ColumnRole::Time))
                reassign(role, ColumnRole::Time);
        const std::size_t size = columnWith(m_guess, ColumnRole::Size);
        if (has(ColumnRole::Time) || has(ColumnRole::Bandwidth) || size == m_layout.width)
            return;
        // A title without a unit only confirms a shape.
        const auto said = roleInOptions() ? roleInOptions() : m_layout.title.role;
        const bool single = size + 2 == m_layout.width;
        const bool sure = roleInOptions() || (!m_layout.title.unit.empty() && !m_layout.headings.empty());
        const bool swept = isSweep(m_profiles[size].values);
        // Much else is level over small sizes, so under a heading that says nothing, some column must rise.
        const auto rises = [&](const Profile& other) {
            return other.open && growthOf(m_profiles[size].values, other.values) > 0.005;
        };
        if (!said && !m_layout.headings.empty() && std::ranges::none_of(m_profiles, rises))
            return;
        for (std::size_t i = size + 1; i < m_layout.width; ++i) {
            const Shape shape = swept ? shapeOf(m_profiles[size].values, m_profiles[i].values) : Shape::Unknown;
            std::optional<ColumnRole> role = shape == Shape::Time ? ColumnRole::Time : ColumnRole::Bandwidth;
            if (shape == Shape::Unknown)
                role = sure ? said : std::nullopt;
            if (m_profiles[i].open && role && (single ? !said || role == said : m_profiles[i].distinct > 1))
                assign(i, *role, true);
        }
        if (m_layout.headings.empty() && std::ranges::count(m_guess.columns, ColumnRole::Time, &TableColumn::role) > 1)
            fail("several columns could be times, and no header distinguishes them from a minimum, a maximum or a "
                 "deviation. Say what each is with --columns");
    }

    /// Times that were all rounded to zero would hide the bandwidths beside them.
    void setZeroTimesAside()
    {
        for (std::size_t i = 0; i < m_layout.width && has(ColumnRole::Bandwidth) && m_options.timeColumns.empty(); ++i)
            if (dimensionOf(m_guess.columns[i].role) == Dimension::Time &&
                std::ranges::all_of(m_profiles[i].values, [](double time) { return time == 0; }))
                assign(i, ColumnRole::Other, true);
    }

    /// Many things are called a size. A heading and a unit vouch for the sizes of a table that stands alone. Anything
    /// less needs the values to.
    void checkSizes(std::size_t size)
    {
        const Profile& profile = m_profiles[size];
        const std::string label = columnLabel(m_guess, size);
        if (profile.heading.countsItems && !profile.hasUnit && m_options.sizeUnit.empty())
            fail(fmt::format("{} does not count bytes. Say what it counts with --size-unit, such as doubles", label));
        const bool vouched = profile.heading.role == ColumnRole::Size && m_layout.alone;
        if (!m_options.sizeColumn.empty() || !m_options.sizeUnit.empty() || isStatedPair() ||
            (vouched && profile.hasUnit))
            return;
        const std::size_t time = columnWith(m_guess, ColumnRole::Time);
        const auto growth = time < m_layout.width ? growthOf(profile.values, m_profiles[time].values) : std::nullopt;
        std::string doubt;
        if (!vouched && !isSweep(profile.values))
            doubt = "do not form a sweep";
        else if (profile.distinct > 4 && std::ranges::none_of(profile.values, [](double n) { return n > 32; }))
            doubt = "may be rank counts, or exponents (the unit log2)";
        else if (growth && (*growth < -0.3 || *growth > 1.5))
            doubt = *growth < 0 ? "rise as the times fall" : "rise much more slowly than the times";
        if (!doubt.empty())
            fail(fmt::format("the values of {} {}, so they do not seem to be message sizes. If they are, say so with "
                             "--size-column or --size-unit",
                             label, doubt));
    }

    const Layout& m_layout;
    const ReadOptions& m_options;
    TableGuess m_guess;
    std::vector<Profile> m_profiles;
};

} // namespace

TableGuess guessColumns(const Layout& layout, const ReadOptions& options)
{
    return RoleGuess(layout, options).finish();
}

} // namespace mpilens::formats
