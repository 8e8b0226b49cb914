#include "core/formats/outputcheck.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/open.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace mpilens
{
namespace
{

/// A figure or a report that lies among the results is skipped when the folder is read, so it may be written again.
bool isSkippedDocument(const std::string& path)
{
    constexpr std::array extensions = {".png", ".svg", ".pdf", ".html", ".htm"};
    if (std::ranges::count(extensions, extensionOf(path)) == 0)
        return false;
    try {
        openRun(path);
        return false;
    } catch (const InputError&) {
        return true;
    }
}

} // namespace

void requireOutputIsNoInput(const std::string& output, std::span<const std::string> inputs)
{
    namespace fs = std::filesystem;
    std::error_code absent;
    if (!fs::is_regular_file(output, absent))
        return;
    for (const std::string& input : inputs) {
        const bool isFolder = input != "-" && fs::is_directory(input, absent);
        for (const std::string& file : isFolder ? filesIn(input) : std::vector{input}) {
            if (!fs::equivalent(file == "-" ? "/dev/stdin" : file, output, absent) ||
                (isFolder && isSkippedDocument(file)))
                continue;
            const std::string named = file == output ? "one of the inputs" : "the input " + file;
            throw InputError("writing {} would replace {}. Give the output another name{}.", output,
                             file == "-" ? "the file on standard input" : named, isFolder ? ", outside " + input : "");
        }
    }
}

std::vector<std::string> launchInputs(const Settings& options)
{
    std::error_code absent;
    const auto self = std::filesystem::read_symlink("/proc/self/exe", absent);
    std::vector<std::string> files = {options.text("hostfile"), self, self.parent_path() / "mpilens-engine"};
    const char* searchPath = std::getenv("PATH");
    for (const std::string& program :
         {options.text("engine"), options.text("program"), options.has("mpirun") ? options.text("mpirun") : "mpirun"}) {
        files.push_back(program);
        if (searchPath != nullptr && program.find('/') == std::string::npos)
            for (const auto& folder : split(searchPath, ':'))
                files.push_back(std::filesystem::path(folder) / program);
    }
    std::erase_if(
        files, [&](const std::string& file) { return file != "-" && !std::filesystem::is_regular_file(file, absent); });
    return files;
}

} // namespace mpilens
