#include "core/engine/tuning/algorithmsearch.h"

#include "core/engine/collectives/collective.h"
#include "core/engine/sampling/race.h"
#include "core/engine/survey/library.h"
#include "core/engine/tuning/offer.h"
#include "core/engine/tuning/operandorder.h"
#include "core/engine/watchdog.h"

#include <fmt/format.h>

namespace mpilens::tuning
{
namespace
{

/// What the candidates of a search share. One set of buffers keeps the placement of pages out of the comparison.
struct Search {
    ControlVariables variables;
    Offer offer;
    std::vector<Candidate> candidates; ///< The default first, and then as the workload's variants.
    std::vector<CommunicatorHandle> communicators;
    std::optional<Collective> collective;

    /// Calls `action` while the library is set for the candidate. The control plane's calls keep the default.
    auto under(const Candidate& candidate, const auto& action) const
    {
        if (offer.select)
            offer.select(candidate);
        auto result = action();
        if (offer.select)
            offer.select(defaultCandidate());
        return result;
    }
};

class CandidateExperiment : public Experiment
{
public:
    CandidateExperiment(const Setup& setup, std::shared_ptr<Search> search, std::size_t index)
        : Experiment(setup, search->collective->group()), m_search(std::move(search)), m_index(index)
    {
    }

    Bytes footprint() const override { return m_index == 0 ? collective().footprint() : 0; }
    void prepare() override
    {
        if (m_index == 0)
            collective().prepare();
    }
    void select(Bytes bytes) override
    {
        collective().select(bytes);
        collective().callOn(m_search->communicators[m_index]);
    }
    void wipe() override { collective().wipe(); }
    BatchTime time(int warmUps, int repetitions) override
    {
        return m_search->under(m_search->candidates[m_index], [&] { return collective().time(warmUps, repetitions); });
    }
    bool intact() override { return collective().intact(); }

private:
    Collective& collective() const { return *m_search->collective; }

    std::shared_ptr<Search> m_search;
    std::size_t m_index;
};

Offer offerFor(const ControlVariables& variables, const std::string& benchmark, const World& world,
               const Environment& environment)
{
    const Tunable* tunable = findTunable(benchmark);
    if (tunable == nullptr)
        return eagerLimitOffer(variables, environment);
    const auto nodes = static_cast<int>(world.maxima({static_cast<double>(environment.hosts.size())}).front());
    switch (libraryNamed(libraryVersion())) {
    case RunSetup::Library::OpenMpi:
        return openMpiOffer(variables, *tunable, {world.size(), nodes});
    case RunSetup::Library::IntelMpi:
        return intelOffer(variables, *tunable);
    default:
        return mpichOffer(variables, *tunable);
    }
}

/// Whether the options rule the candidate out, which `control` then records.
bool leavesOut(const Candidate& candidate, const Settings& options, Control& control)
{
    const auto note = [](std::vector<std::string>& list, const std::string& word) {
        if (std::ranges::count(list, word) == 0)
            list.push_back(word);
    };
    bool unwanted = options.has("safe") && candidate.caveat != Caveat::None;
    for (const std::string& word : options.list("skip")) {
        if (lowerCase(word) == lowerCase(candidate.name) || word == candidate.value) {
            unwanted = true;
            note(control.skipped, word);
        }
    }
    if (unwanted)
        note(control.leftOut, candidate.name);
    return unwanted;
}

/// Collective: makes the candidate's communicator, finds its caveat, and adds it if it is wanted.
void admit(Search& search, Candidate candidate, const World& world, const Workload& workload, const Settings& options)
{
    const bool isDefault = search.candidates.empty();
    if (!isDefault && (leavesOut(candidate, options, search.offer.control) ||
                       candidate.segmentBytes >= std::max<Bytes>(workload.sizes.values.back(), 1)))
        return;
    CommunicatorHandle comm;
    if (search.offer.communicatorFor)
        comm = search.offer.communicatorFor(candidate);
    else
        MPI_Comm_dup(MPI_COMM_WORLD, comm.out());
    if (!isDefault && workload.settings.has("type")) {
        const Benchmark& reduction = benchmarkNamed(options.text("benchmark"));
        const bool inOrder = search.under(candidate, [&] { return keepsOperandOrder(reduction, comm); });
        if (world.maxima({inOrder ? 0.0 : 1.0}).front() > 0)
            candidate.caveat = Caveat::Commutative;
    }
    noteProgress();
    if (!isDefault && leavesOut(candidate, options, search.offer.control))
        return;
    search.candidates.push_back(std::move(candidate));
    search.communicators.push_back(std::move(comm));
}

} // namespace

void allowChoosingAlgorithms()
{
    setenv("OMPI_MCA_coll_tuned_use_dynamic_rules", "1", 1);
}

SamplingPlan planSearch(const World& world, Launch& launch)
{
    const Settings options = launch.options;
    const Benchmark& benchmark = benchmarkNamed(options.text("benchmark"));
    const auto search = std::make_shared<Search>();
    search->offer = offerFor(search->variables, benchmark.name, world, launch.environment);
    world.refuseIfAny(search->offer.refusal);
    auto& byLaunch = search->offer.control.byLaunch;
    if (!byLaunch.empty())
        byLaunch.erase(
            std::remove_if(byLaunch.begin() + 1, byLaunch.end(),
                           [&](const Candidate& one) { return leavesOut(one, options, search->offer.control); }),
            byLaunch.end());
    if (search->offer.candidates.empty()) {
        search->offer.control.addTo(launch.options);
        return {.benchmark = benchmark, .sample = [](Backend&, const Workload&, const RecordSink&) {}};
    }

    Settings engine{{{"start", options.list("start")}, {"budget", options.list("budget")}}};
    if (!benchmark.sizes.empty())
        engine.values["sizes"] = options.list("sizes");
    Workload workload = workloadOf(benchmark, engine, world.size());
    admit(*search, defaultCandidate(), world, workload, options);
    for (const Candidate& candidate : search->offer.candidates)
        admit(*search, candidate, world, workload, options);
    search->offer.control.addTo(launch.options);
    workload.variants = transformed(search->candidates, [&, plain = workload.variants.front()](const Candidate& one) {
        Variant variant = plain;
        variant.series.name = fmt::format("{} {}", benchmark.name, one.label());
        variant.series.settings.merge(one.settings());
        return variant;
    });
    const auto make = [search, made = std::size_t{0}](const Setup& setup) mutable {
        if (made == 0)
            search->collective.emplace(setup);
        return std::make_unique<CandidateExperiment>(setup, search, made++);
    };
    const auto sample = [margin = options.number("margin")](Backend& backend, const Workload& own,
                                                            const RecordSink& sink) {
        race(backend, own, margin, sink);
    };
    return {benchmark, std::move(workload), make, sample};
}

} // namespace mpilens::tuning
