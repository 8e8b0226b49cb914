// redistribute: for each tensor size, checks every kernel and then times them in turns.
#include "core/base/text.h"
#include "core/engine/growingcost.h"
#include "core/engine/machine.h"
#include "core/engine/redistribute/kernels.h"
#include "core/engine/selfpaced.h"

#include <fmt/format.h>

#include <memory>
#include <utility>

namespace mpilens
{
namespace
{

struct KernelUnderTest {
    int series = 0;
    std::unique_ptr<Redistribution> redistribution;
    double coldSeconds = 0;
};

class RedistributionRun
{
public:
    explicit RedistributionRun(SelfPaced& run)
        : m_run(run), m_world(run.world()), m_group(m_world.split(0, m_world.rank())),
          m_plan(tensorPlanOf(run.settings(), m_world.size())), m_kernels(split(run.settings().text("kernel"), ','))
    {
    }

    void run()
    {
        // The source, and for each kernel its target and two buffers; the plan's tables are small but for order 1.
        const double from = m_plan.from.localElements(m_plan.edges.back());
        const double to = m_plan.to.localElements(m_plan.edges.back());
        const double tables = 2 * static_cast<double>(m_plan.edges.back()) * static_cast<double>(m_plan.indices.size());
        requireMemory(
            m_world, static_cast<Bytes>(8 * (from + static_cast<double>(m_kernels.size()) * (from + 2 * to + tables))));
        m_run.start();
        std::map<std::string, std::string> settings;
        for (const char* option : {"indices", "from-grid", "to-grid", "from-blocks", "to-blocks"})
            if (m_run.settings().has(option))
                settings[option] = m_run.settings().text(option);
        for (const auto& kernel : m_kernels) {
            settings["kernel"] = kernel;
            m_run.declare(kernel, settings);
        }
        for (const Bytes& edge : m_plan.edges) {
            const auto bytes = static_cast<double>(m_plan.bytesPerRank(edge));
            if (&edge != m_plan.edges.data() && !m_run.hasTimeFor(m_firstRoundCost.secondsAt(bytes))) {
                m_run.write(record::warning(
                    fmt::format("the budget ran out before the sizes from {} were measured. Raise --budget.",
                                formatRoughBytes(bytes))));
                break;
            }
            m_run.write(record::progress({bytes / 2 / static_cast<double>(m_plan.bytesPerRank(m_plan.edges.back()) + 1),
                                          fmt::format("edge {}", edge)}));
            measure(edge);
        }
        if (m_failures.empty())
            m_run.end(Ending::Complete);
        else
            m_run.end(Ending::Corrupt,
                      fmt::format(
                          "data corrupt: ranks received wrong bytes in {}, which went untimed. Try another transport.",
                          joined(m_failures, ", ")));
    }

private:
    std::vector<KernelUnderTest> checkedKernels(Bytes edge, const double* source)
    {
        std::vector<KernelUnderTest> timedKernels;
        const double start = m_run.elapsedSeconds();
        for (const std::string& kernel : m_kernels) {
            // Each kernel so far still needs a round, which costs about what its check did. This one needs both.
            const auto done = static_cast<double>(timedKernels.size());
            if (done > 0 && !m_run.hasTimeFor((m_run.elapsedSeconds() - start) / done * (done + 2))) {
                m_run.write(record::warning(fmt::format("the budget ran out before the kernel {} was measured at the "
                                                        "edge of {}. Raise --budget.",
                                                        kernel, edge)));
                break;
            }
            KernelUnderTest timed{static_cast<int>(&kernel - m_kernels.data())};
            const auto fromScratch = [&] {
                timed.redistribution =
                    std::make_unique<Redistribution>(kernel, m_plan, edge, source, m_group.comm, m_group.rank);
                timed.redistribution->run();
            };
            fromScratch();
            const bool right = holdsTensor(timed.redistribution->target(), m_plan.to, edge, m_group.rank);
            timed.redistribution.reset();
            if (!m_world.firstError(right ? "" : "wrong").empty()) {
                m_failures.push_back(fmt::format("kernel {} at edge {}", kernel, edge));
                continue;
            }
            // As in CTF, the first timed call follows the checked one, and plans and allocates anew.
            timed.coldSeconds = m_run.time(fromScratch);
            timedKernels.push_back(std::move(timed));
        }
        return timedKernels;
    }

    void measure(Bytes edge)
    {
        const double start = m_run.elapsedSeconds();
        const Doubles source(static_cast<Bytes>(m_plan.from.localElements(edge)));
        fillTensor(source.data(), m_plan.from, edge, m_group.rank);
        auto timedKernels = checkedKernels(edge, source.data());
        const Bytes bytes = m_plan.bytesPerRank(edge);
        const int rounds = m_run.settings().integer("rounds");
        std::string lines;
        int round = 0;
        for (double roundSeconds = 0; round < rounds && (round == 0 || m_run.hasTimeFor(roundSeconds)); ++round) {
            const double roundStart = m_run.elapsedSeconds();
            // A round starts with another kernel each time, the same one on all ranks.
            for (std::size_t turn = 0; turn < timedKernels.size(); ++turn) {
                const KernelUnderTest& timed = timedKernels[(turn + round) % timedKernels.size()];
                // Each kernel has buffers of its own, which an untimed call brings back into the caches.
                m_run.time([&] { timed.redistribution->run(); });
                SampleRecord measured{bytes, 1, m_run.time([&] { timed.redistribution->run(); })};
                if (round == 0)
                    measured.columns = {{"cold_s", timed.coldSeconds}, {"edge", static_cast<double>(edge)}};
                lines += record::samples(timed.series, -1, {&measured, 1});
            }
            roundSeconds = m_run.elapsedSeconds() - roundStart;
            if (round == 0)
                m_firstRoundCost.learn(static_cast<double>(bytes), roundStart + roundSeconds - start);
            if (round % 16 == 15)
                m_run.write(std::exchange(lines, {}));
        }
        for (const KernelUnderTest& timed : timedKernels)
            lines += record::stop(timed.series, round == rounds ? "rounds" : "budget", {&bytes, 1});
        m_run.write(lines);
    }

    SelfPaced& m_run;
    const World& m_world;
    Communicator m_group;
    TensorPlan m_plan;
    std::vector<std::string> m_kernels;
    std::vector<std::string> m_failures;
    GrowingCost m_firstRoundCost; ///< With the checks before it.
};

} // namespace

void runRedistribution(SelfPaced& run)
{
    RedistributionRun(run).run();
}

} // namespace mpilens
