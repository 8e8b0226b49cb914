// atomic: the first rank of a pair adds to the second one's window, and the sums show that every operation arrived.
#include "core/base/variables.h"
#include "core/engine/benchmarks/messaging.h"
#include "core/engine/survey/library.h"

#include <cstring>
#include <limits>

namespace mpilens
{
namespace
{

constexpr int targetRank = 1;

/// Small, so that every sum is exact, even in a float.
Bytes atomicAddend(Bytes index)
{
    return 1 + index % 2;
}

/// Whether each element is its addend times `operations`. Past the range of a narrow integer, a library may wrap
/// round or, with vector instructions, stay at the greatest value.
template <typename Element>
bool holdsMultiples(const char* data, Bytes bytes, Bytes operations)
{
    constexpr Element greatest = std::numeric_limits<Element>::max();
    const auto* elements = reinterpret_cast<const Element*>(data);
    for (Bytes i = 0; i < bytes / Bytes{sizeof(Element)}; ++i) {
        const Bytes sum = operations * atomicAddend(i);
        if (elements[i] != static_cast<Element>(sum) &&
            (elements[i] != greatest || static_cast<double>(sum) < static_cast<double>(greatest)))
            return false;
    }
    return true;
}

/// Collective over the pair. Open MPI 4's osc/rdma hands its shared-memory transport an address of the wrong process.
bool usesFaultySwap(const Communicator& pair)
{
    CommunicatorHandle node;
    MPI_Comm_split_type(pair.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node.out());
    int ranksOnNode = 0;
    MPI_Comm_size(node, &ranksOnNode);
    const std::string components = variableOrEmpty("OMPI_MCA_osc");
    const bool namesRdma = components.find("rdma") != std::string::npos;
    const bool mayUseRdma = components.empty() || namesRdma != components.starts_with('^');
    return ranksOnNode == 2 && mayUseRdma && libraryVersion().starts_with("Open MPI v4.");
}

class AtomicUpdates : public Messaging
{
public:
    explicit AtomicUpdates(const Setup& setup)
        : Messaging(setup), m_operation(m_settings.text("operation")), m_type(m_settings.text("type")),
          m_windowBytes(m_group.rank == targetRank ? wholeLines(setup.largestSize + 1) : 0)
    {
        m_buffers = Buffers(m_settings, m_group.rank == 0 ? setup.largestSize : 0, 0);
        if (m_operation == "compare-and-swap" && m_settings.text("creation") == "allocate")
            m_crashesAtEightBytes =
                setup.world.maxima({takesPart() && usesFaultySwap(m_group) ? 1.0 : 0.0}).front() > 0;
    }

    Bytes footprint() const override { return m_buffers.footprint() + m_windowBytes; }
    bool hasEagerLimit() const override { return false; }

    std::string knownFaultAt(Bytes bytes) const override
    {
        return m_crashesAtEightBytes && bytes == 8
                   ? "compare-and-swap of 8 B was left out, because Open MPI 4 crashes in it when an allocated window "
                     "lies within one node. To measure it, add --creation create or --mca osc=sm."
                   : "";
    }

    void prepare() override
    {
        Messaging::prepare();
        if (m_settings.text("creation") == "allocate") {
            MPI_Win_allocate(m_windowBytes, 1, MPI_INFO_NULL, m_group.comm, static_cast<void*>(&m_windowData),
                             m_window.out());
            return;
        }
        m_created = Memory::untouched(m_windowBytes);
        m_windowData = m_created.data();
        MPI_Win_create(m_windowData, m_windowBytes, 1, MPI_INFO_NULL, m_group.comm, m_window.out());
    }

    void select(Bytes bytes) override
    {
        m_bytes = bytes;
        if (m_group.rank == 0)
            m_buffers.provide({bytes, bytes});
    }

    void wipe() override
    {
        if (m_group.rank == 0)
            std::memset(m_buffers.receive(), 0xff, m_bytes);
    }

    BatchTime time(int warmUps, int repetitions) override
    {
        m_operations = warmUps + repetitions;
        if (m_group.rank == targetRank)
            underLock([&] { std::memset(m_windowData, 0, m_bytes); });
        startTogether();
        BatchTime timing;
        if (m_group.rank == 0)
            underLock([&] {
                withElement(
                    [&](auto element, MPI_Datatype type) { timing = update(element, type, warmUps, repetitions); });
            });
        // This also keeps the target inside MPI, which a library without hardware for it needs.
        startTogether();
        return timing;
    }

    bool intact() override
    {
        bool right = true;
        withElement([&]<typename Element>(Element /*element*/, MPI_Datatype /*type*/) {
            if (m_group.rank == targetRank)
                underLock([&] { right = holdsMultiples<Element>(m_windowData, m_bytes, m_operations); });
            else if (m_operation != "accumulate")
                right = holdsMultiples<Element>(m_buffers.receive(), m_bytes, m_operations - 1);
        });
        return right;
    }

private:
    void fillSendBuffer(char* data, Bytes from, Bytes to) const override
    {
        withElement([&]<typename Element>(Element /*element*/, MPI_Datatype /*type*/) {
            for (Bytes i = from / Bytes{sizeof(Element)}; i < to / Bytes{sizeof(Element)}; ++i)
                reinterpret_cast<Element*>(data)[i] = static_cast<Element>(atomicAddend(i));
        });
    }

    /// Calls `action` with a value of the element's type, and its MPI type.
    template <typename Action>
    void withElement(Action action) const
    {
        if (m_type == "double")
            action(double{}, MPI_DOUBLE);
        else if (m_type == "float")
            action(float{}, MPI_FLOAT);
        else if (m_type == "int")
            action(int{}, MPI_INT);
        else if (m_type == "char" || m_bytes == 1)
            action(std::uint8_t{}, MPI_UINT8_T);
        else if (m_bytes == 2)
            action(std::uint16_t{}, MPI_UINT16_T);
        else if (m_bytes == 4)
            action(std::uint32_t{}, MPI_UINT32_T);
        else
            action(std::uint64_t{}, MPI_UINT64_T);
    }

    template <typename Action>
    void underLock(Action action) const
    {
        MPI_Win_lock(MPI_LOCK_SHARED, targetRank, 0, m_window);
        action();
        MPI_Win_unlock(targetRank, m_window);
    }

    template <typename Element>
    BatchTime update(Element expected, MPI_Datatype type, int warmUps, int repetitions) const
    {
        const auto repeat = [&](auto operation) {
            double start = 0;
            for (int i = -warmUps; i < repetitions; ++i) {
                if (i == 0)
                    start = Clock::now();
                operation();
                MPI_Win_flush(targetRank, m_window);
            }
            return timingOf(start, repetitions);
        };
        const auto count = static_cast<int>(m_bytes / Bytes{sizeof(Element)});
        char* const addends = m_buffers.send();
        char* const fetched = m_buffers.receive();
        const Element one = 1;
        Element next = 0;
        if (m_operation == "accumulate")
            return repeat([&] { MPI_Accumulate(addends, count, type, targetRank, 0, count, type, MPI_SUM, m_window); });
        if (m_operation == "get-accumulate")
            return repeat([&] {
                MPI_Get_accumulate(addends, count, type, fetched, count, type, targetRank, 0, count, type, MPI_SUM,
                                   m_window);
            });
        if (m_operation == "fetch-and-op")
            return repeat([&] { MPI_Fetch_and_op(&one, fetched, type, targetRank, 0, MPI_SUM, m_window); });
        return repeat([&] {
            expected = next;
            next = static_cast<Element>(next + one);
            MPI_Compare_and_swap(&next, &expected, fetched, type, targetRank, 0, m_window);
        });
    }

    std::string m_operation;
    std::string m_type; ///< Empty where the size is the width of one integer.
    Bytes m_windowBytes;
    Memory m_created;
    char* m_windowData = nullptr;
    RmaWindow m_window;
    bool m_crashesAtEightBytes = false;
    Bytes m_bytes = 0;
    Bytes m_operations = 0; ///< Since the window was last zeroed.
};

} // namespace

std::unique_ptr<Experiment> makeAtomic(const Setup& setup)
{
    return std::make_unique<AtomicUpdates>(setup);
}

} // namespace mpilens
