#include "core/analysis/trend/segmentation.h"

#include "core/analysis/statistics.h"
#include "core/base/cancellation.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace mpilens
{
namespace
{

/// By how much a step at `night` lowers the scatter of the stretch; 0 if a side is too short.
double gainOfStep(const StepTest& test, std::size_t begin, std::size_t night, std::size_t end)
{
    const Moments before = test.track->over(begin, night);
    const Moments after = test.track->over(night, end);
    if (std::min(before.count, after.count) < leastLastingNights)
        return 0;
    return std::pow(after.mean() - before.mean(), 2) / (1 / before.count + 1 / after.count);
}

std::size_t bestNight(const StepTest& test, std::size_t begin, std::size_t end)
{
    std::pair<double, std::size_t> best = {0, begin + 1};
    for (std::size_t night = begin + 1; night < end; ++night)
        if (const double gain = gainOfStep(test, begin, night, end); gain > best.first)
            best = {gain, night};
    return best.second;
}

/// Seeded binary segmentation (Kovács and others, Biometrika, 2023): the best step of each of a set of overlapping
/// stretches of all lengths, from the strongest down. It is generous, and leaves the testing to Segmentation.
std::set<std::size_t> candidateNights(std::span<const StepTest> tests, std::size_t nights)
{
    struct Candidate {
        double score;
        std::size_t begin;
        std::size_t night;
        std::size_t end;
    };
    std::vector<Candidate> candidates;
    const auto tryStretch = [&](std::size_t begin, std::size_t end) {
        Candidate best{0, begin, begin, end};
        for (const StepTest& test : tests) {
            const std::size_t night = bestNight(test, begin, end);
            const double score = gainOfStep(test, begin, night, end) / std::pow(test.track->noise(), 2) -
                                 1.2 * std::log(static_cast<double>(nights) / test.chance);
            if (score > best.score)
                best = {score, begin, night, end};
        }
        if (best.score > 0)
            candidates.push_back(best);
    };
    for (std::size_t length = nights; length >= std::size_t{2} * leastLastingNights; length = 2 * length / 3) {
        throwIfCancelled();
        for (std::size_t begin = 0; begin + length < nights; begin += length / 3)
            tryStretch(begin, begin + length);
        tryStretch(nights - length, nights);
    }
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    std::set<std::size_t> chosen = {0, nights};
    for (const Candidate& candidate : candidates)
        if (*chosen.upper_bound(candidate.begin) >= candidate.end)
            chosen.insert(candidate.night);
    // Where there is no candidate, the noise may have been overestimated.
    if (chosen.size() == 2)
        chosen.insert(bestNight(tests.front(), 0, nights));
    return chosen;
}

/// Removes the weakest boundary until each that is left passes a t-test between the stretches on its two sides.
class Segmentation
{
public:
    Segmentation(std::span<const StepTest> tests, const std::set<std::size_t>& candidates)
        : m_tests(tests), m_edges(candidates.begin(), candidates.end())
    {
        while (m_edges.size() > 2) {
            throwIfCancelled();
            measureNoise();
            for (std::size_t edge = 1; edge + 1 < m_edges.size(); ++edge)
                m_edges[edge] = bestNight(*evidenceAt(edge).test, m_edges[edge - 1], m_edges[edge + 1]);
            measureNoise();
            if (!removeWeak())
                break;
        }
    }

    std::vector<Boundary> boundaries() const
    {
        std::vector<Boundary> found;
        std::size_t slopeBegin = 0;
        for (std::size_t edge = 1; edge + 1 < m_edges.size(); ++edge) {
            const Boundary boundary = boundaryAt(edge);
            if (!found.empty() && !boundary.tooRecent && isOneSlope(slopeBegin, edge)) {
                found.back().latest = boundary.latest;
                found.back().gradual = true;
            } else {
                found.push_back(boundary);
                slopeBegin = edge - 1;
            }
        }
        return found;
    }

private:
    struct Evidence {
        double weakness = 0; ///< The p-value over the least that is needed, so that a step passes below 1.
        const StepTest* test = nullptr;
        double variance = 0;
    };

    struct Noise {
        double scatter = 0;
        double freedom = 0;
    };

    void measureNoise()
    {
        m_noise.assign(m_tests.size(), {});
        for (std::size_t test = 0; test < m_tests.size(); ++test) {
            for (std::size_t edge = 0; edge + 1 < m_edges.size(); ++edge) {
                const Moments stretch = m_tests[test].track->over(m_edges[edge], m_edges[edge + 1]);
                m_noise[test].scatter += stretch.scatter();
                m_noise[test].freedom += std::max(stretch.count - 1, 0.0);
            }
        }
    }

    /// The last stretch may still grow, so unless it `mustHaveLasted`, it need not be as long as the others.
    Evidence evidenceAt(std::size_t edge, bool mustHaveLasted = false) const
    {
        // A step between other steps was chosen from more possibilities.
        constexpr double innerChoices = 8;
        const std::size_t begin = m_edges[edge - 1];
        const std::size_t night = m_edges[edge];
        const std::size_t end = m_edges[edge + 1];
        const double choices = static_cast<double>(m_edges.back()) * (m_edges.size() > 3 ? innerChoices : 1);
        Evidence best{HUGE_VAL, &m_tests.front()};
        for (std::size_t index = 0; index < m_tests.size(); ++index) {
            const StepTest& test = m_tests[index];
            const double gain = gainOfStep(test, begin, night, end);
            if (gain == 0 || test.track->over(begin, night).count < test.leastNights ||
                ((mustHaveLasted || end < m_edges.back()) && test.track->over(night, end).count < test.leastNights))
                continue;
            // These two stretches may be noisier than the others.
            const double local = (test.track->over(begin, night).scatter() + test.track->over(night, end).scatter()) /
                                 (test.track->over(begin, end).count - 2);
            const Noise& all = m_noise[index];
            const double variance = std::max({local, all.scatter / all.freedom, leastNoise * leastNoise});
            const double t = std::sqrt(gain / variance);
            // Far out, p is rounded to 0, and the larger t must still win.
            const double weakness =
                std::max(studentP(t, static_cast<int>(all.freedom)) * choices / test.chance, 1e-100 / t);
            if (weakness < best.weakness)
                best = {weakness, &test, variance};
        }
        return best;
    }

    /// Each boundary that fails and is weaker than its neighbours goes, so that a long history takes few passes.
    bool removeWeak()
    {
        std::vector<double> weakness(m_edges.size());
        for (std::size_t edge = 1; edge + 1 < m_edges.size(); ++edge)
            weakness[edge] = evidenceAt(edge).weakness;
        std::vector<std::size_t> kept;
        for (std::size_t edge = 0; edge < m_edges.size(); ++edge)
            if (weakness[edge] < 1 || weakness[edge] <= weakness[edge - 1] || weakness[edge] < weakness[edge + 1])
                kept.push_back(m_edges[edge]);
        m_edges.swap(kept);
        return m_edges.size() < kept.size();
    }

    Boundary boundaryAt(std::size_t edge) const
    {
        // Twice the logarithm of a likelihood ratio of 10.
        constexpr double nearlyAsWell = 4.6;
        const Evidence evidence = evidenceAt(edge);
        const Track& track = *evidence.test->track;
        const std::size_t begin = m_edges[edge - 1];
        const std::size_t end = m_edges[edge + 1];
        const auto gainAt = [&](std::size_t night) { return gainOfStep(*evidence.test, begin, night, end); };
        Boundary boundary{m_edges[edge], m_edges[edge], m_edges[edge]};
        boundary.tooRecent = evidenceAt(edge, true).weakness >= 1;
        const double least = gainAt(boundary.night) - nearlyAsWell * evidence.variance;
        for (std::size_t night = begin + 1; night < end; ++night) {
            if (gainAt(night) > std::max(least, 0.0)) {
                boundary.earliest = std::min(boundary.earliest, night);
                boundary.latest = std::max(boundary.latest, night);
            }
        }
        boundary.gradual = gainOfSlope(track, begin, end) > gainAt(boundary.night) + evidence.variance;

        // Between two nights that are nearly as likely, the one in the middle is off by least.
        const double best = gainAt(boundary.night);
        const auto likelihoodAround = [&](std::size_t middle) {
            double sum = 0;
            for (std::size_t night = middle - 1; night <= middle + 1; ++night)
                sum += std::exp((gainAt(night) - best) / 2 / evidence.variance);
            return sum;
        };
        constexpr double clearlyMore = 0.1;
        double most = likelihoodAround(boundary.night) + clearlyMore;
        for (std::size_t night = boundary.earliest; night <= boundary.latest; ++night) {
            if (likelihoodAround(night) > most && gainAt(night) > 0) {
                most = likelihoodAround(night);
                boundary.night = night;
            }
        }

        // An outlier at the boundary belongs to the side whose level is nearer.
        const double before = track.over(begin, boundary.night).mean();
        const double after = track.over(boundary.night, end).mean();
        for (std::size_t night = boundary.night; !track.isKept(night); ++night)
            if (!(std::abs(track[night] - after) < std::abs(track[night] - before)))
                boundary.night = night + 1;
        return boundary;
    }

    /// Whether a slope explains the stretches from `first` to `last` better than the steps between them do.
    bool isOneSlope(std::size_t first, std::size_t last) const
    {
        const Evidence evidence = evidenceAt(last);
        const Track& track = *evidence.test->track;
        double gainOfSteps = track.over(m_edges[first], m_edges[last + 1]).scatter();
        for (std::size_t edge = first; edge <= last; ++edge)
            gainOfSteps -= track.over(m_edges[edge], m_edges[edge + 1]).scatter();
        // Each further step was free to fit some of the noise.
        const double allowance = 4 * static_cast<double>(last - first - 1) * evidence.variance;
        return gainOfSlope(track, m_edges[first], m_edges[last + 1]) + allowance > gainOfSteps;
    }

    static double gainOfSlope(const Track& track, std::size_t begin, std::size_t end)
    {
        const double level = track.over(begin, end).mean();
        Moments places;
        double product = 0;
        for (std::size_t night = begin; night < end; ++night) {
            if (!track.isKept(night))
                continue;
            const auto place = static_cast<double>(night - begin);
            places = {places.count + 1, places.sum + place, places.squares + place * place};
            product += place * (track[night] - level);
        }
        return product * product / places.scatter();
    }

    std::span<const StepTest> m_tests;
    std::vector<std::size_t> m_edges; ///< The boundaries, with 0 before them and the number of nights after them.
    std::vector<Noise> m_noise;       ///< By test, within all stretches.
};

} // namespace

std::vector<StepTest> stepTestsOf(std::span<const Track> tracks)
{
    // Tests at neighbouring nights nearly agree, so the true chance is about a third of these bounds.
    constexpr double firstChance = 0.02;
    constexpr double otherChances = 0.004;
    const auto others = static_cast<double>(tracks.size() - 1);
    double usualShare = 0;
    for (const Track& track : tracks.subspan(1))
        usualShare += track.outlierShare() / others;
    std::vector<StepTest> tests;
    for (const Track& track : tracks) {
        StepTest& test = tests.emplace_back(StepTest{&track, firstChance});
        double share = track.outlierShare();
        if (tests.size() > 1) {
            test.chance = otherChances / others;
            share = std::max(share, usualShare);
        }
        constexpr double usualNights = 30;
        if (share > 0)
            test.leastNights = std::max(
                static_cast<int>(std::lround(std::log(test.chance / 4 / usualNights) / std::log(std::min(share, 0.2)))),
                leastLastingNights);
    }
    return tests;
}

std::vector<Boundary> findBoundaries(std::span<const StepTest> tests, std::size_t nights)
{
    if (nights < std::size_t{2} * leastLastingNights)
        return {};
    return Segmentation(tests, candidateNights(tests, nights)).boundaries();
}

double detectableStep(const StepTest& test, std::size_t nights, int lasted)
{
    constexpr double nineInTen = 1.3;
    const Moments all = test.track->over(0, nights);
    const double needed =
        studentQuantile(test.chance / static_cast<double>(nights) / 2, static_cast<int>(all.count) - 2);
    return (needed + nineInTen) * std::max(std::sqrt(all.scatter() / (all.count - 1)), leastNoise) *
           std::sqrt(1.0 / lasted + 1 / (all.count - lasted));
}

} // namespace mpilens
