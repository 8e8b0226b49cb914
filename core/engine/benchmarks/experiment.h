// One curve's operation, as one rank carries it out. A benchmark is an Experiment and a line in experiments.def.
#pragma once

#include "core/engine/benchmarks/buffers.h"
#include "core/engine/clock.h"
#include "core/engine/world.h"
#include "core/plan/variants.h"

namespace mpilens
{

class CommonClock;

/// All of it outlives the experiment, except for `windowMemory`.
struct Setup {
    const World& world;
    const Clock& clock;
    const Benchmark& benchmark;
    const Variant& variant;
    Bytes largestSize;
    Bytes lastCacheBytes;                       ///< The largest of any rank, so that all ranks' pools are alike.
    const CommonClock* commonClock = nullptr;   ///< If any curve starts by it.
    SharedMemoryByRank* windowMemory = nullptr; ///< For one-sided windows of messages, which are large.
};

/// Constructors are collective over the world. All else is called on all members of its communicator, and only on them.
class Experiment
{
public:
    virtual ~Experiment() = default;

    bool takesPart() const { return m_group.member(); }
    const Communicator& group() const { return m_group; }
    const Buffers& buffers() const { return m_buffers; }
    /// The memory that prepare() will take.
    virtual Bytes footprint() const { return m_buffers.footprint(); }
    /// Allocates the buffers.
    virtual void prepare();

    /// See BatchRequest::window. Call it before select().
    virtual void shortenWindow(int /*messages*/) {}
    /// Chooses the size for the calls below, and fills in the payload as far as that needs. It does not communicate.
    virtual void select(Bytes bytes) = 0;
    /// Wipes where the next operation will receive, so that a message that never arrives is noticed too.
    virtual void wipe() = 0;
    /// Synchronises, makes `warmUps` untimed operations, and times `repetitions` more.
    virtual BatchTime time(int warmUps, int repetitions) = 0;
    /// Whether the last operation delivered the right bytes to this rank.
    virtual bool intact() = 0;

    /// Adds the columns that need timings of their own.
    virtual void timeColumns(int /*repetitions*/, BatchTime& /*timing*/) {}

    /// See Backend::knownFaultAt. This and the next are also asked of a rank that does not take part.
    virtual std::string knownFaultAt(Bytes /*bytes*/) const { return {}; }
    virtual bool hasEagerLimit() const { return false; }
    /// See BatchRequest::LateReceiver.
    virtual BatchTime lateReceiver(int /*handshakes*/) { return {}; }

    /// By size, on the communicator's first rank. Empty unless the ranks start by the common clock.
    virtual std::map<Bytes, Arrivals> gatherArrivals() { return {}; }

protected:
    explicit Experiment(const Setup& setup, Communicator group = {})
        : m_group(std::move(group)), m_clock(setup.clock), m_settings(setup.variant.settings)
    {
    }

    /// See Memory::Fill.
    virtual void fillSendBuffer(char* data, Bytes from, Bytes to) const;

    Communicator m_group;
    const Clock& m_clock;
    const Settings& m_settings;
    Buffers m_buffers;
    Bytes m_lastOffset = 0; ///< Where the last operation was in the buffers.
};

std::unique_ptr<Experiment> makeExperiment(const Setup& setup);

#define MPILENS_EXPERIMENT(name, make) std::unique_ptr<Experiment> make(const Setup& setup);
#include "core/engine/benchmarks/experiments.def"
#undef MPILENS_EXPERIMENT
std::unique_ptr<Experiment> makeCollective(const Setup& setup);
std::unique_ptr<Experiment> makeNonBlockingCollective(const Setup& setup);

using ExperimentMaker = std::unique_ptr<Experiment> (*)(const Setup&);
/// One such experiment for each of --threads, all running at once.
std::unique_ptr<Experiment> makeThreaded(const Setup& setup, ExperimentMaker make);

} // namespace mpilens
