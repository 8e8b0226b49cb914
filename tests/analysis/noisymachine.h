// A simulated machine as noisy as a shared virtual one, and counts of the verdicts that comparisons reach on it.
#pragma once

#include "core/analysis/compare.h"
#include "tests/analysis/synthetic.h"

#include <fmt/format.h>

namespace mpilens::test
{

/// Below 4 KiB it has two states, 2.2 times apart. Launches and samples scatter as Student's t with 3 degrees of
/// freedom, whose tails are heavy.
class NoisyMachine
{
public:
    explicit NoisyMachine(unsigned seed) : m_random(seed) {}

    /// One launch of each side, taking turns. The new side takes `ratio` times as long from 32 KiB.
    void addPair(Run& base, Run& changed, double ratio, bool tookTurns)
    {
        const Launch launch{.ending = Ending::Complete,
                            .pairing = {fmt::format("pair-{}", base.launches.size()), tookTurns, true}};
        const auto states = statesOfRounds();
        addLaunchTo(base, launch, 1, states);
        addLaunchTo(changed, launch, ratio, tookTurns ? states : statesOfRounds());
    }

    /// Launches alone, of as many benchmarks.
    std::vector<Run> runs(int benchmarks, int launches, double ratio)
    {
        std::vector<Run> all(benchmarks);
        for (int index = 0; index < benchmarks; ++index) {
            for (int launch = 0; launch < launches; ++launch)
                addLaunchTo(all[index], {.ending = Ending::Complete}, ratio, statesOfRounds());
            all[index].series[0].name = all[index].series[0].benchmark = fmt::format("benchmark {}", index);
        }
        return all;
    }

private:
    std::vector<bool> statesOfRounds()
    {
        std::vector<bool> slow = {std::bernoulli_distribution(0.5)(m_random)};
        while (slow.size() < 10)
            slow.push_back(slow.back() != std::bernoulli_distribution(0.02)(m_random));
        return slow;
    }

    void addLaunchTo(Run& run, const Launch& launch, double ratio, const std::vector<bool>& slow)
    {
        run.series.resize(
            1, {.name = "pingpong", .benchmark = "pingpong", .ranks = 2, .traits = {.pattern = Pattern::PingPong}});
        for (Bytes bytes = 8; bytes <= 2 * mebibyte; bytes *= 4) {
            const double level = (1e-6 + static_cast<double>(bytes) / 5e9) * (bytes >= 32 * kibibyte ? ratio : 1) *
                                 std::exp(0.008 * m_scatter(m_random));
            auto& samples = run.series[0].at(bytes).samples;
            for (int round = 0; round < std::ssize(slow); ++round)
                samples.push_back(
                    {level * (slow[round] && bytes < 4096 ? 2.2 : 1) * std::exp(0.03 * m_scatter(m_random)),
                     static_cast<int>(run.launches.size()), round});
        }
        run.launches.push_back(launch);
    }

    std::mt19937_64 m_random;
    std::student_t_distribution<double> m_scatter{3};
};

/// Fractions of the trials.
struct VerdictRates {
    double same = 0;
    double slower = 0;
    double different = 0; ///< Slower, faster or mixed.

    void add(Verdict verdict, int trials)
    {
        same += verdict == Verdict::Same ? 1.0 / trials : 0;
        slower += verdict == Verdict::Slower ? 1.0 / trials : 0;
        different += verdict != Verdict::Same && verdict != Verdict::Undecided ? 1.0 / trials : 0;
    }
};

/// As in 'ab', the verdict is checked after every pair, up to 24 pairs.
inline VerdictRates sequentialRates(double ratio, bool takingTurns, int trials)
{
    VerdictRates rates;
    for (int seed = 0; seed < trials; ++seed) {
        NoisyMachine machine(seed);
        Run base;
        Run changed;
        Comparison comparison;
        do {
            machine.addPair(base, changed, ratio, takingTurns);
            comparison = compareRuns({&base, 1}, {&changed, 1});
        } while (!comparison.isSettled() && base.launches.size() < 24);
        rates.add(comparison.verdict, trials);
    }
    return rates;
}

inline VerdictRates unpairedRates(double ratio, int benchmarks, int launches, int trials)
{
    VerdictRates rates;
    for (int seed = 0; seed < trials; ++seed) {
        NoisyMachine machine(seed);
        const auto base = machine.runs(benchmarks, launches, 1);
        rates.add(compareRuns(base, machine.runs(benchmarks, launches, ratio)).verdict, trials);
    }
    return rates;
}

} // namespace mpilens::test
