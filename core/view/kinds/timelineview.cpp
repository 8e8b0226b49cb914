// Shows a replay's timeline. Each kernel has the median of its times in the launches.
#include "core/base/text.h"
#include "core/view/kinds/datasetview.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace mpilens
{
namespace
{

class TimelineView : public DataSetView
{
public:
    explicit TimelineView(const Timeline& timeline) : m_timeline(timeline)
    {
        for (const auto& [number, repeats] : timeline.byNumber()) {
            const auto medianOf = [&](double TimedKernel::* time) { return median(transformed(repeats, time)); };
            const double start = m_rows.empty() ? 0 : m_rows.back().elapsedSeconds;
            m_rows.push_back({number, medianOf(&TimedKernel::seconds), start + medianOf(&TimedKernel::addedSeconds)});
        }
    }

    std::string text() const override
    {
        constexpr std::size_t mostListed = 20;
        auto rows = m_rows;
        std::ranges::stable_sort(rows, std::greater(), &Row::seconds);
        rows.resize(std::min(rows.size(), mostListed));
        std::ranges::sort(rows, {}, &Row::number);
        return fmt::format("{}: {}{}\n{}", m_timeline.name, summary(),
                           rows.size() < m_rows.size() ? fmt::format("; the {} longest are listed", mostListed) : "",
                           rows.empty() ? "" : alignedTable(tableOf(rows)));
    }

    TextTable table() const override { return tableOf(m_rows); }

    std::string summary() const override
    {
        if (m_rows.empty())
            return "no kernel was timed";
        const auto lost = m_rows.back().number + 1 - std::ssize(m_rows);
        return fmt::format("{} on {} took {}{}", counted(m_rows.size(), "kernel", "kernels"),
                           counted(m_timeline.ranks, "rank", "ranks"), formatSeconds(m_rows.back().elapsedSeconds),
                           lost > 0 ? fmt::format(", not counting {} whose times are missing", lost) : "");
    }

    std::vector<Picture> pictures(const PictureChoice& /*choice*/) const override
    {
        // With an owner, a point has a read-out. This one is no curve's index.
        constexpr int owner = std::numeric_limits<int>::max();
        Trace times{.markers = true, .label = "Time, finished after", .owner = owner};
        Trace elapsed{.stroke = Stroke::Solid, .owner = owner};
        for (const Row& row : m_rows) {
            times.points.push_back({static_cast<double>(row.number), row.seconds});
            elapsed.points.push_back({static_cast<double>(row.number), row.elapsedSeconds});
        }
        Figure figure{.note = summary() + '.', .x = {"Kernel, in the order of the replay", Quantity::Count}};
        if (!m_rows.empty()) {
            figure.x.range = Interval{-0.5, m_rows.back().number + 0.5};
            figure.panels = {{.y = {"Time on the slowest rank", Quantity::Seconds, true}, .traces = {times}},
                             {.y = {"Finished after", Quantity::Seconds}, .weight = 0.7, .traces = {elapsed}}};
        }
        return {{std::move(figure), 450, "The time of each kernel"}};
    }

private:
    struct Row {
        int number = 0;
        double seconds = 0;
        double elapsedSeconds = 0; ///< From the start of the first kernel to the end of this one.
    };

    static TextTable tableOf(std::span<const Row> rows)
    {
        TextTable table = {{"kernel", "time on the slowest rank", "finished after"}};
        for (const Row& row : rows)
            table.push_back(
                {std::to_string(row.number), formatSeconds(row.seconds), formatSeconds(row.elapsedSeconds)});
        return table;
    }

    const Timeline& m_timeline;
    std::vector<Row> m_rows;
};

} // namespace

std::unique_ptr<DataSetView> viewOfKind(const Timeline& data)
{
    return std::make_unique<TimelineView>(data);
}

} // namespace mpilens
