// io: in each pass, writes and reads back the field at every L, by each method.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/benchmarks/buffers.h"
#include "core/engine/growingcost.h"
#include "core/engine/io/methods.h"
#include "core/engine/io/scratch.h"
#include "core/engine/machine.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

namespace fs = std::filesystem;

struct IoMethod {
    std::string method;
    std::string caching;
    int writeSeries = 0;
    int readSeries = 0;
    GrowingCost cost; ///< Of a write and a read, with their checks.
};

class LatticeIo
{
public:
    explicit LatticeIo(SelfPaced& run)
        : m_run(run), m_world(run.world()), m_plan(ioPlanOf(run.settings(), m_world.size()))
    {
        // MPI puts the most ranks on the first axis. On t, the slowest, each rank's part of the file is least broken
        // up.
        if (m_plan.grid.front() == 0) {
            MPI_Dims_create(m_world.size(), 4, m_plan.grid.data());
            std::ranges::reverse(m_plan.grid);
        }
        for (const auto& method : split(run.settings().text("method"), ','))
            for (const auto& caching : split(run.settings().text("caching"), ','))
                m_methods.push_back({method, caching});
    }

    void run()
    {
        const Bytes largest = fieldBytes(m_plan.edges.back());
        requireMemory(m_world, 2 * largest);
        makeFolder(largest * m_world.size() * (m_run.settings().has("keep") ? 2 : 1));
        // Each trial fills both before it times anything.
        m_field = Memory::untouched(largest);
        m_readBack = Memory::untouched(largest);
        m_run.start();
        if (struct statfs system{}; statfs(m_folder.c_str(), &system) == 0 && system.f_type == TMPFS_MAGIC)
            m_run.write(record::warning(
                "the directory is a tmpfs, so these rates are of memory, durable or not. Name one on a disk."));
        for (IoMethod& method : m_methods)
            for (const auto& [operation, series] :
                 {std::pair{"write", &method.writeSeries}, {"read", &method.readSeries}})
                *series =
                    m_run.declare(fmt::format("{} {} {}", method.method, operation, method.caching),
                                  {{"method", method.method}, {"operation", operation}, {"caching", method.caching}});
        measurePasses();
        if (m_run.settings().has("keep")) {
            m_scratch->keep();
            m_run.write(record::warning(fmt::format("the last files were kept in {}", m_folder.string())));
        }
        m_run.end(Ending::Complete);
    }

private:
    void makeFolder(Bytes needed)
    {
        std::string name = fmt::format("mpilens-io-{:08x}{:08x}", std::random_device()(), std::random_device()());
        m_world.broadcast(name);
        const std::string directory = m_run.settings().text("directory");
        std::string error;
        try {
            m_folder = fs::absolute(directory) / name;
            const auto available = static_cast<double>(fs::space(directory).available);
            if (available < 1.02 * static_cast<double>(needed))
                error =
                    fmt::format("{} has {} free, and the files need {}. Choose another, or a smaller --lattice.",
                                directory, formatRoughBytes(available), formatRoughBytes(static_cast<double>(needed)));
            else
                m_scratch.emplace(m_folder);
        } catch (const std::system_error& failure) {
            error = fmt::format("cannot write in {}: {}. Name a folder that every rank may write to.", directory,
                                failure.code().message());
        }
        if (const std::string first = m_world.firstError(error); !first.empty())
            throw InputError("--directory: {}", first);
    }

    void measurePasses()
    {
        double work = 0;
        for (const int edge : m_plan.edges)
            work += static_cast<double>(fieldBytes(edge)) * m_plan.passes;
        double done = 0;
        auto edges = m_plan.edges;
        for (int pass = 0; pass < m_plan.passes; ++pass) {
            for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
                m_run.write(record::progress(
                    {done / work, fmt::format("pass {} of {}, L = {}", pass + 1, m_plan.passes, *edge)}));
                if (measureWithinBudget(*edge, pass)) {
                    done += static_cast<double>(fieldBytes(*edge));
                    continue;
                }
                m_run.write(
                    record::warning(fmt::format("the budget ran out in pass {} of {}, from L = {}. Raise --budget.",
                                                pass + 1, m_plan.passes, *edge)));
                // The smaller lattices go on only if no pass had more, since a pass's rates are averaged.
                if (pass > 0 || edge == edges.begin()) {
                    reportStops("budget", edges);
                    return;
                }
                reportStops("budget", {*edge});
                edges.erase(edge, edges.end());
                break;
            }
        }
        reportStops("rounds", edges);
    }

    /// Returns false, and stops, at a method that there is no time for. The very first is always measured.
    bool measureWithinBudget(int edge, int pass)
    {
        const auto bytes = static_cast<double>(fieldBytes(edge));
        for (IoMethod& method : m_methods) {
            const bool isVeryFirst = pass == 0 && edge == m_plan.edges.front() && &method == m_methods.data();
            if (!isVeryFirst && !m_run.hasTimeFor(method.cost.secondsAt(bytes)))
                return false;
            const double start = m_run.elapsedSeconds();
            measure(method, edge, pass);
            method.cost.learn(bytes, m_run.elapsedSeconds() - start);
        }
        return true;
    }

    void measure(const IoMethod& method, int edge, int pass)
    {
        const Lattice lattice(edge, m_plan.grid, m_world.rank());
        const bool shared = method.method == "shared";
        // Each method's last file stays until its next is due, and then only if it may be wanted.
        removeFile(method.method);
        const IoTrial trial{m_run,
                            lattice,
                            m_folder,
                            method.caching == "durable",
                            m_field.data(),
                            m_readBack.data(),
                            m_checksums[{method.method, edge}]};
        const IoTimes times = shared ? writeAndReadSharedFile(trial) : writeAndReadOwnFile(trial);
        if (!shared || m_world.rank() == 0)
            m_files[method.method] = times.file;
        if (!m_run.settings().has("keep"))
            removeFile(method.method);
        for (const auto& [series, seconds] :
             {std::pair{method.writeSeries, times.writeSeconds}, {method.readSeries, times.readSeconds}}) {
            const SampleRecord measured{lattice.totalBytes(), 1, seconds, {{"L", edge}, {"pass", pass + 1}}};
            m_run.write(record::samples(series, -1, {&measured, 1}));
        }
    }

    void removeFile(const std::string& method)
    {
        std::error_code alreadyGone;
        fs::remove(std::exchange(m_files[method], {}), alreadyGone);
    }

    void reportStops(const std::string& reason, const std::vector<int>& edges) const
    {
        const auto sizes = transformed(edges, [&](int edge) { return fieldBytes(edge) * m_world.size(); });
        for (const IoMethod& method : m_methods)
            m_run.write(record::stop(method.writeSeries, reason, sizes) +
                        record::stop(method.readSeries, reason, sizes));
    }

    SelfPaced& m_run;
    const World& m_world;
    IoPlan m_plan;
    std::vector<IoMethod> m_methods;
    fs::path m_folder;
    std::optional<ScratchFolder> m_scratch;
    Memory m_field;
    Memory m_readBack;
    std::map<std::pair<std::string, int>, std::string> m_checksums;
    std::map<std::string, fs::path> m_files;
};

} // namespace

void runLatticeIo(SelfPaced& run)
{
    LatticeIo(run).run();
}

} // namespace mpilens
