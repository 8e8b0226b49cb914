#include "core/formats/writefile.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <filesystem>

namespace mpilens
{
namespace
{

/// Closes the descriptor. Gives errno, or 0.
int writeAndClose(int file, std::string_view text, bool sync)
{
    int error = 0;
    while (!text.empty() && error == 0) {
        const auto written = ::write(file, text.data(), text.size());
        if (written >= 0)
            text.remove_prefix(written);
        else if (errno != EINTR)
            error = errno;
    }
    if (error == 0 && sync && ::fsync(file) != 0 && errno != EINVAL)
        error = errno;
    return ::close(file) != 0 && error == 0 ? errno : error;
}

} // namespace

void writeFile(const std::string& path, std::string_view text)
{
    namespace fs = std::filesystem;
    static std::atomic<int> count;
    std::error_code ignored;
    const auto status = fs::status(path, ignored);
    const bool replacing = fs::is_regular_file(status);
    // Renaming over a pipe or a device would destroy it.
    const bool direct = fs::exists(status) && !replacing;
    const fs::path target = replacing ? fs::canonical(path) : fs::path(path);
    const fs::path temporary =
        direct ? target : target.parent_path() / fmt::format(".mpilens-{}-{}", ::getpid(), ++count);

    const bool allowed = !replacing || ::access(path.c_str(), W_OK) == 0;
    const int file =
        allowed ? ::open(temporary.c_str(), O_WRONLY | O_CLOEXEC | (direct ? 0 : O_CREAT | O_EXCL), 0666) : -1;
    if (file < 0)
        throw InputError("cannot write {}: {}.", path, std::strerror(errno));
    if (replacing)
        fs::permissions(temporary, status.permissions(), ignored);
    int error = writeAndClose(file, text, !direct);
    if (error == 0 && !direct && ::rename(temporary.c_str(), target.c_str()) != 0)
        error = errno;
    if (error == 0)
        return;
    if (!direct)
        fs::remove(temporary, ignored);
    throw RunError("cannot write {}: {}.", path, std::strerror(error));
}

} // namespace mpilens
