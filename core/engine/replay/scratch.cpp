#include "core/engine/replay/scratch.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>

namespace mpilens::schedule
{
namespace
{

/// The one thing that has a name for any length of time. A signal handler can be given nothing but globals.
std::string folderBeingMade;

void removeFolderAndEnd(int signal)
{
    rmdir(folderBeingMade.c_str());
    _exit(128 + signal);
}

bool writeAll(int file, std::span<const char> bytes)
{
    while (!bytes.empty()) {
        const auto written = ::write(file, bytes.data(), bytes.size());
        if (written <= 0)
            return false;
        bytes = bytes.subspan(written);
    }
    return true;
}

} // namespace

Scratch::Scratch(std::string folder, const Footprint& footprint)
    : m_folder(std::move(folder)), m_cached(newSource(footprint.cachedFile)),
      m_uncached(newSource(footprint.uncachedFile))
{
    if (footprint.uncachedFile > 0)
        posix_fadvise(m_uncached.file, 0, 0, POSIX_FADV_DONTNEED);
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    folderBeingMade = fmt::format("{}/mpilens-{}-{:x}", m_folder, getpid(), std::random_device()());
    for (const int signal : {SIGTERM, SIGINT, SIGHUP})
        std::signal(signal, removeFolderAndEnd);
}

void Scratch::check(bool success, const char* doing) const
{
    if (!success)
        throw std::system_error(errno, std::generic_category(), fmt::format("cannot {} in {}", doing, m_folder));
}

Descriptor Scratch::newFile() const
{
    std::string path = m_folder + "/mpilens-XXXXXX";
    Descriptor file(mkstemp(path.data()));
    check(file >= 0 && unlink(path.c_str()) == 0, "create a file");
    return file;
}

Scratch::Source Scratch::newSource(Bytes bytes) const
{
    if (bytes == 0)
        return {};
    Source source{newFile(), "", bytes};
    source.path = fmt::format("/proc/self/fd/{}", static_cast<int>(source.file));
    // Not zeros, which a file system may leave out.
    std::vector<char> block(mebibyte);
    std::ranges::generate(block, [random = std::minstd_rand(bytes)]() mutable { return static_cast<char>(random()); });
    for (Bytes left = bytes; left > 0; left -= mebibyte)
        check(writeAll(source.file, std::span(block).first(std::min(left, mebibyte))), "write");
    check(fsync(source.file) == 0, "flush a file");
    return source;
}

void Scratch::read(Action how, Count reads, std::span<char> into)
{
    const Source& source = how == Action::ReadUncached ? m_uncached : m_cached;
    const Bytes page = sysconf(_SC_PAGESIZE);
    for (Count done = 0; done < reads; ++done) {
        const Bytes offset = std::uniform_int_distribution<Bytes>(0, source.bytes - std::ssize(into))(m_random);
        const Descriptor file(open(source.path.c_str(), O_RDONLY));
        check(file >= 0, "open a file");
        if (how == Action::Read) {
            check(pread(file, into.data(), into.size(), offset) == std::ssize(into), "read");
            continue;
        }
        const Bytes slack = offset % page;
        void* mapping = mmap(nullptr, into.size() + slack, PROT_READ, MAP_SHARED, file, offset - slack);
        check(mapping != MAP_FAILED, "map a file");
        std::memcpy(into.data(), static_cast<char*>(mapping) + slack, into.size());
        munmap(mapping, into.size() + slack);
        // The whole file, so that what the kernel read ahead goes too.
        if (how == Action::ReadUncached)
            posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    }
}

void Scratch::create(Count files)
{
    for (Count made = 0; made < files; ++made)
        m_written.push_back(newFile());
}

void Scratch::write(Count writes, std::span<const char> bytes)
{
    for (Count done = 0; done < writes && !bytes.empty() && !m_written.empty(); ++done)
        check(writeAll(m_written[done % m_written.size()], bytes), "write");
}

void Scratch::flush()
{
    for (const Descriptor& file : m_written)
        check(fsync(file) == 0, "flush a file");
}

void Scratch::makeFolders(Count folders) const
{
    for (Count made = 0; made < folders; ++made)
        check(mkdir(folderBeingMade.c_str(), S_IRWXU) == 0 && rmdir(folderBeingMade.c_str()) == 0, "make a folder");
}

} // namespace mpilens::schedule
