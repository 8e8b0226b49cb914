#include "core/analysis/trend/changes.h"

#include "core/analysis/statistics.h"
#include "core/base/lists.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens
{
namespace
{

struct SizeSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// A difference of logarithms, and its standard error.
struct Move {
    double value = NAN;
    double error = NAN;
};

Move moveBetween(const Moments& before, const Moments& after)
{
    if (before.count < 2 || after.count < 2)
        return {};
    const double spread = std::sqrt((before.scatter() + after.scatter()) / (before.count + after.count - 2));
    return {after.mean() - before.mean(), std::max(spread, leastNoise) * std::sqrt(1 / before.count + 1 / after.count)};
}

/// The span within `all` whose score is highest and above 0. `score` gets the sums of `first` and of `second` over it.
SizeSpan bestSpan(std::span<const Move> moves, SizeSpan all, const auto& first, const auto& second, const auto& score)
{
    SizeSpan best;
    double highest = 0;
    for (std::size_t begin = all.begin; begin < all.end; ++begin) {
        std::pair sums = {0.0, 0.0};
        for (std::size_t last = begin; last < all.end && !std::isnan(moves[begin].value); ++last) {
            if (std::isnan(moves[last].value))
                continue;
            sums = {sums.first + first(moves[last]), sums.second + second(moves[last])};
            if (const double value = score(sums.first, sums.second); value > highest) {
                highest = value;
                best = {begin, last + 1};
            }
        }
    }
    return best;
}

double meanMove(std::span<const Move> moves, SizeSpan span)
{
    std::vector<double> values;
    for (const Move& move : moves.subspan(span.begin, span.end - span.begin))
        if (!std::isnan(move.value))
            values.push_back(move.value);
    return values.empty() ? NAN : mean(values);
}

/// The sizes that moved most clearly, and with them their neighbours that moved at least half as far, or clearly too.
SizeSpan movedSizes(std::span<const Move> moves, SizeSpan all, double least)
{
    const auto weight = [](const Move& move) { return 1 / (move.error * move.error); };
    const auto weighted = [&](const Move& move) { return move.value * weight(move); };
    const double core = meanMove(moves, bestSpan(moves, all, weighted, weight, [&](double sum, double weights) {
                                     return std::abs(sum / weights) < least ? 0 : sum * sum / weights;
                                 }));
    const auto needed = [&](const Move& move) {
        return weight(move) * std::max(std::min(std::abs(core) / 2, std::max(least, 3 * move.error)), 1.5 * move.error);
    };
    if (std::isnan(core))
        return {};
    return bestSpan(moves, all, weighted, needed,
                    [&](double sum, double bar) { return (core > 0 ? sum : -sum) - bar; });
}

LevelShift shiftOf(std::span<const Move> moves, SizeSpan span)
{
    const double moved = meanMove(moves, span);
    const double sign = moved > 0 ? 1 : -1;
    LevelShift shift{span.begin, span.end - 1, std::exp(moved), span.begin};
    for (std::size_t size = span.begin; size < span.end; ++size)
        if (sign * moves[size].value > sign * moves[shift.worstSize].value)
            shift.worstSize = size;
    shift.worstRatio = std::exp(moves[shift.worstSize].value);
    const auto mayHaveMoved = [&](std::size_t size) {
        return size < moves.size() && sign * moves[size].value + 2 * moves[size].error > std::abs(moved);
    };
    shift.othersUnclear = mayHaveMoved(span.begin - 1) || mayHaveMoved(span.end);
    return shift;
}

/// The tracks of a history: all sizes together, each size, ranges of sizes, and each of these against all sizes. What
/// a night adds to all sizes alike cancels in the last kind, so it shows a change of some sizes best.
class SizeTracks
{
public:
    SizeTracks(const NightlyTimes& times, const ChangeOptions& options)
        : m_sizes(times.front().size()), m_least(std::log1p(options.leastEffect)), m_rounding(options.rounding)
    {
        m_rounding.resize(m_sizes);
        for (std::size_t size = 0; size < m_sizes; ++size) {
            std::vector<double> values;
            for (const auto& night : times)
                if (!std::isnan(night[size]))
                    values.push_back(night[size]);
            m_medians.push_back(median(values));
        }
        for (const auto& night : times) {
            auto& logarithms = m_logarithms.emplace_back();
            for (std::size_t size = 0; size < m_sizes; ++size)
                logarithms.push_back(std::log(night[size] / m_medians[size]));
        }
        m_spans = {{0, m_sizes}};
        for (std::size_t width = 1; width < m_sizes; width *= 3) {
            for (std::size_t begin = 0; begin + width < m_sizes; begin += (width + 1) / 2)
                m_spans.push_back({begin, begin + width});
            m_spans.push_back({m_sizes - width, m_sizes});
        }
        tracks = transformed(m_spans, [&](SizeSpan span) { return trackOver(span); });
        for (std::size_t index = 1; index < m_spans.size(); ++index) {
            std::vector<double> contrast(times.size());
            for (std::size_t night = 0; night < times.size(); ++night)
                contrast[night] = tracks[index][night] - tracks.front()[night];
            tracks.emplace_back(std::move(contrast), m_least / 2);
        }
    }

    const Track& ofSize(std::size_t size) const { return tracks[m_sizes > 1 ? size + 1 : 0]; }

    double levelOf(std::size_t size, std::size_t begin, std::size_t end) const
    {
        return m_medians[size] * std::exp(ofSize(size).over(begin, end).mean());
    }

    /// By rising size. Each must pass a test of its own, since the boundary may owe its place to another.
    std::vector<LevelShift> shiftsAt(std::size_t begin, const Boundary& step, std::size_t end) const
    {
        // Half of a slope lies within its two stretches, so only their far ends are compared.
        const std::size_t tip = std::max<std::size_t>((end - begin) / 5, leastLastingNights);
        const std::size_t beforeEnd = step.gradual ? begin + tip : step.night;
        const std::size_t afterBegin = step.gradual ? end - tip : step.night;
        constexpr double firstChance = 0.01;
        constexpr double furtherChance = 0.001;
        std::vector<Move> moves(m_sizes);
        for (std::size_t size = 0; size < m_sizes; ++size)
            moves[size] = moveBetween(ofSize(size).over(begin, beforeEnd), ofSize(size).over(afterBegin, end));
        allowForRounding(moves);
        std::vector<LevelShift> shifts;
        for (std::vector<SizeSpan> left = {{0, m_sizes}}; !left.empty();) {
            const SizeSpan all = left.back();
            left.pop_back();
            const SizeSpan span = movedSizes(moves, all, m_least);
            if (!(std::abs(meanMove(moves, span)) >= m_least))
                continue;
            const Track track = trackOver(span, begin, end);
            const Move move =
                moveBetween(track.over(0, beforeEnd - begin), track.over(afterBegin - begin, end - begin));
            const double chance = shifts.empty() ? firstChance : furtherChance / static_cast<double>(m_sizes);
            if (!(std::abs(move.value) / move.error > studentQuantile(chance / 2, static_cast<int>(end - begin) - 2)))
                continue;
            shifts.push_back(shiftOf(moves, span));
            left.insert(left.end(), {{all.begin, span.begin}, {span.end, all.end}});
        }
        std::ranges::sort(shifts, {}, &LevelShift::fromSize);
        return shifts;
    }

    /// How a night stands out from its stretch, if it does so clearly and over several sizes.
    std::optional<LevelShift> outlierAt(std::size_t begin, std::size_t night, std::size_t end) const
    {
        constexpr double clearly = 6;
        bool standsOut = false;
        for (std::size_t index = 0; index < m_spans.size(); ++index)
            standsOut |= tracks[index].outlierScore(night) > (index == 0 ? 0 : clearly) &&
                         m_spans[index].end - m_spans[index].begin >= std::min<std::size_t>(m_sizes / 3, 9);
        if (!standsOut)
            return std::nullopt;
        std::vector<Move> moves(m_sizes);
        for (std::size_t size = 0; size < m_sizes; ++size)
            moves[size] = {ofSize(size)[night] - ofSize(size).over(begin, end).mean(), ofSize(size).noise()};
        allowForRounding(moves);
        const SizeSpan span = movedSizes(moves, {0, m_sizes}, m_least);
        return std::abs(meanMove(moves, span)) >= m_least ? std::optional(shiftOf(moves, span)) : std::nullopt;
    }

    std::vector<Track> tracks;

private:
    /// A size must move by one and a half errors, which is then more than one in its last digit.
    void allowForRounding(std::span<Move> moves) const
    {
        for (std::size_t size = 0; size < m_sizes; ++size)
            moves[size].error = std::max(moves[size].error, 0.8 * m_rounding[size]);
    }

    Track trackOver(SizeSpan span) const { return trackOver(span, 0, m_logarithms.size()); }

    /// A night that lacks most of the sizes has no value.
    Track trackOver(SizeSpan span, std::size_t begin, std::size_t end) const
    {
        std::vector<double> means;
        for (const auto& night : std::span(m_logarithms).subspan(begin, end - begin)) {
            Moments present;
            for (std::size_t size = span.begin; size < span.end; ++size)
                if (!std::isnan(night[size]))
                    present = {present.count + 1, present.sum + night[size]};
            means.push_back(2 * present.count >= static_cast<double>(span.end - span.begin) ? present.mean() : NAN);
        }
        return {std::move(means), m_least};
    }

    std::size_t m_sizes;
    double m_least;
    std::vector<double> m_rounding;
    std::vector<double> m_medians;
    NightlyTimes m_logarithms;     ///< Of each time over its size's median.
    std::vector<SizeSpan> m_spans; ///< Of the first tracks.
};

void preferLikelyNight(Boundary& boundary, std::span<const std::size_t> likelyNights)
{
    const auto first = std::ranges::lower_bound(likelyNights, boundary.earliest);
    if (std::ranges::upper_bound(likelyNights, boundary.latest) - first == 1 && !boundary.gradual)
        boundary = {*first, *first, *first};
}

} // namespace

FoundChanges findChanges(const NightlyTimes& times, const ChangeOptions& options)
{
    const std::size_t nights = times.size();
    const SizeTracks history(times, options);
    const auto tests = stepTestsOf(history.tracks);
    auto boundaries = findBoundaries(tests, nights);
    const auto beginOf = [&](std::size_t stretch) { return stretch == 0 ? 0 : boundaries[stretch - 1].night; };
    const auto endOf = [&](std::size_t stretch) {
        return stretch == boundaries.size() ? nights : boundaries[stretch].night;
    };

    FoundChanges found;
    std::optional<OutlyingNight> recent;
    for (std::size_t index = 0; index < boundaries.size();) {
        Boundary step = boundaries[index];
        preferLikelyNight(step, options.likelyNights);
        const auto shifts = step.night > beginOf(index) && step.night < endOf(index + 1)
                                ? history.shiftsAt(beginOf(index), step, endOf(index + 1))
                                : std::vector<LevelShift>();
        if (step.tooRecent && !shifts.empty())
            recent = {step.night, std::ranges::max(
                                      shifts, {}, [](const LevelShift& one) { return std::abs(std::log(one.ratio)); })};
        for (const LevelShift& shift : step.tooRecent ? std::vector<LevelShift>() : shifts)
            found.changes.push_back({step, beginOf(index), endOf(index + 1), shift});
        boundaries[index] = step;
        // Small steps that add up are a change too, so the stretch before a small step grows.
        if (shifts.empty())
            boundaries.erase(boundaries.begin() + static_cast<std::ptrdiff_t>(index));
        else
            ++index;
    }
    for (LastingChange& change : found.changes) {
        const auto next = std::ranges::upper_bound(boundaries, change.step.night, {}, &Boundary::night);
        change.end = next == boundaries.end() ? nights : next->night;
    }
    for (std::size_t stretch = 0; stretch <= boundaries.size(); ++stretch)
        for (std::size_t night = beginOf(stretch); night < endOf(stretch); ++night)
            if (const auto shift = recent && night >= recent->night
                                       ? recent->shift
                                       : history.outlierAt(beginOf(stretch), night, endOf(stretch)))
                found.outliers.push_back({night, *shift});
    for (std::size_t size = 0; size < times.front().size(); ++size)
        found.firstSeconds.push_back(history.levelOf(size, 0, endOf(0)));

    constexpr int usualLasting = 5;
    const auto kept = static_cast<int>(history.tracks.front().over(0, nights).count);
    found.detectableNights = std::max(std::min(usualLasting, kept / 2), tests.front().leastNights);
    if (found.changes.empty() && kept >= 2 * found.detectableNights)
        found.detectable =
            std::max(std::expm1(detectableStep(tests.front(), nights, found.detectableNights)), options.leastEffect);
    constexpr double largestUsefulBound = 0.5;
    found.tooNoisy = found.detectable > std::max(largestUsefulBound, options.leastEffect);
    return found;
}

} // namespace mpilens
