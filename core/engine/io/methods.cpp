#include "core/engine/io/methods.h"

#include "core/base/crc32.h"
#include "core/engine/handles.h"
#include "core/engine/io/lime.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

namespace mpilens
{
namespace
{

/// Remembers its first error and then does nothing, so that all ranks still reach the same collective calls.
class File
{
public:
    File(const std::filesystem::path& path, int flags) : m_descriptor(open(path.c_str(), flags | O_CLOEXEC, 0644))
    {
        note(m_descriptor);
    }

    void write(std::span<const char> data, Bytes offset)
    {
        for (ssize_t done = 0; !data.empty() && m_error.empty(); data = data.subspan(done), offset += done)
            done = note(pwrite(m_descriptor, data.data(), data.size(), offset));
    }

    /// What the file is too short for is left as it was.
    void read(std::span<char> data, Bytes offset)
    {
        for (ssize_t done = 1; done > 0 && !data.empty() && m_error.empty(); data = data.subspan(done), offset += done)
            done = note(pread(m_descriptor, data.data(), data.size(), offset));
    }

    bool holds(const std::string& expected, Bytes offset)
    {
        std::string found(expected.size(), '\xff');
        read(found, offset);
        return found == expected;
    }

    void sync()
    {
        if (m_error.empty())
            note(fdatasync(m_descriptor));
    }

    void dropFromCache() const { posix_fadvise(m_descriptor, 0, 0, POSIX_FADV_DONTNEED); }
    const std::string& error() const { return m_error; }

private:
    ssize_t note(ssize_t result)
    {
        if (result < 0)
            m_error = std::strerror(errno);
        return std::max<ssize_t>(result, 0);
    }

    Descriptor m_descriptor;
    std::string m_error;
};

void requireNoError(const IoTrial& trial, const std::filesystem::path& path, const std::string& error)
{
    const std::string first =
        trial.run.world().firstError(error.empty() ? "" : fmt::format("{}: {}", path.string(), error));
    if (!first.empty())
        trial.run.end(
            Ending::Failed,
            fmt::format("I/O failed on {}. Check the free space and quota, or choose another --directory.", first));
}

void requireIntact(const IoTrial& trial, const std::filesystem::path& path, bool checksumsHold)
{
    const bool intact = checksumsHold && std::memcmp(trial.field, trial.readBack, fieldBytes(trial.lattice.edge)) == 0;
    if (const std::string first = trial.run.world().firstError(intact ? "" : path.string()); !first.empty())
        trial.run.end(Ending::Corrupt,
                      fmt::format("data corrupt: {} did not read back as it was written. Unless another program "
                                  "changed it, the file system is at fault; tell the administrator.",
                                  first));
}

std::string mpiErrorText(int code)
{
    std::array<char, MPI_MAX_ERROR_STRING + 1> text{};
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    return text.data();
}

/// Opens the file, moves this rank's block of the lattice in one collective call, and closes it. Returns any error.
std::string transferBlock(const IoTrial& trial, const std::filesystem::path& path, Bytes offset, MPI_Datatype site,
                          MPI_Datatype block, bool writing)
{
    MPI_File file = MPI_FILE_NULL;
    int error =
        MPI_File_open(MPI_COMM_WORLD, path.c_str(), writing ? MPI_MODE_WRONLY : MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    if (error != MPI_SUCCESS)
        return mpiErrorText(error);
    const auto note = [&](int result) { error = error == MPI_SUCCESS ? result : error; };
    const auto sites = static_cast<int>(trial.lattice.localSites());
    note(MPI_File_set_view(file, offset, site, block, "native", MPI_INFO_NULL));
    note(writing ? MPI_File_write_all(file, trial.field, sites, site, MPI_STATUS_IGNORE)
                 : MPI_File_read_all(file, trial.readBack, sites, site, MPI_STATUS_IGNORE));
    if (writing && trial.durable)
        note(MPI_File_sync(file));
    note(MPI_File_close(&file));
    return error == MPI_SUCCESS ? "" : mpiErrorText(error);
}

std::string sharedTail(const IoTrial& trial, std::uint64_t squares)
{
    auto sums = scidacSums(trial.field, trial.lattice);
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_UINT32_T, MPI_BXOR, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return limeTail(static_cast<double>(squares) * 0x1p-24, sums);
}

} // namespace

IoTimes writeAndReadOwnFile(const IoTrial& trial)
{
    IoTimes times{.file =
                      trial.folder / fmt::format("iobench_l{}.{}.bin", trial.lattice.edge, trial.run.world().rank())};
    const auto bytes = static_cast<std::size_t>(fieldBytes(trial.lattice.edge));
    fillField(trial.field, trial.lattice, ByteOrder::Host);
    std::memset(trial.readBack, 0, bytes);
    if (trial.checksums.empty()) {
        const std::uint32_t crc = crc32Of({trial.field, bytes});
        trial.checksums.assign(reinterpret_cast<const char*>(&crc), sizeof crc);
    }
    const Bytes start = std::ssize(trial.checksums);
    {
        File out(times.file, O_WRONLY | O_CREAT | O_EXCL);
        out.write(trial.checksums, 0);
        times.writeSeconds = trial.run.time([&] {
            out.write({trial.field, bytes}, start);
            if (trial.durable)
                out.sync();
        });
        requireNoError(trial, times.file, out.error());
    }
    File in(times.file, O_RDONLY);
    if (trial.durable)
        in.dropFromCache();
    times.readSeconds = trial.run.time([&] { in.read({trial.readBack, bytes}, start); });
    const bool checksumHolds = in.holds(trial.checksums, 0);
    requireNoError(trial, times.file, in.error());
    requireIntact(trial, times.file, checksumHolds);
    return times;
}

IoTimes writeAndReadSharedFile(const IoTrial& trial)
{
    const Lattice& lattice = trial.lattice;
    IoTimes times{.file = trial.folder / fmt::format("iobench_l{}.lime.bin", lattice.edge)};
    const std::uint64_t squares = fillField(trial.field, lattice, ByteOrder::BigEndian);
    std::memset(trial.readBack, 0, fieldBytes(lattice.edge));
    if (trial.checksums.empty())
        trial.checksums = sharedTail(trial, squares);
    const std::string head = limeHead(lattice);
    const Bytes tailStart = std::ssize(head) + lattice.totalBytes();
    const bool first = trial.run.world().rank() == 0;
    const auto writeRecords = [&](int flags, const std::string& records, Bytes offset) {
        std::optional<File> out;
        if (first)
            out.emplace(times.file, flags).write(records, offset);
        if (first && trial.durable)
            out->sync();
        requireNoError(trial, times.file, first ? out->error() : "");
    };

    Datatype site;
    Datatype block;
    MPI_Type_contiguous(siteBytes, MPI_BYTE, site.out());
    const std::array local = {lattice.edge, lattice.edge, lattice.edge, lattice.edge};
    MPI_Type_create_subarray(4, lattice.dimensions().data(), local.data(), lattice.origin.data(), MPI_ORDER_FORTRAN,
                             site, block.out());
    for (MPI_Datatype type : std::array<MPI_Datatype, 2>{site, block})
        MPI_Type_commit(&type);

    std::string error;
    writeRecords(O_WRONLY | O_CREAT | O_EXCL, head, 0);
    times.writeSeconds =
        trial.run.time([&] { error = transferBlock(trial, times.file, std::ssize(head), site, block, true); });
    // Open MPI can let a write that ran out of room pass for a success, or fail it without saying why.
    std::error_code unknown;
    if (std::filesystem::space(trial.folder, unknown).available == 0)
        error = std::strerror(ENOSPC);
    requireNoError(trial, times.file, error);
    writeRecords(O_WRONLY, trial.checksums, tailStart);

    File in(times.file, O_RDONLY);
    if (trial.durable)
        in.dropFromCache();
    times.readSeconds =
        trial.run.time([&] { error = transferBlock(trial, times.file, std::ssize(head), site, block, false); });
    const bool recordsHold = !first || (in.holds(head, 0) && in.holds(trial.checksums, tailStart));
    requireNoError(trial, times.file, error.empty() ? in.error() : error);
    requireIntact(trial, times.file, recordsHold);
    return times;
}

} // namespace mpilens
