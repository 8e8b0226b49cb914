#include "core/lessons/extraction.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/formats/writefile.h"

#include <filesystem>

namespace mpilens::lessons
{
namespace
{

std::string newFolderIn(const std::string& parent, const std::string& name)
{
    std::error_code error;
    std::filesystem::create_directories(parent, error);
    for (int copy = 1; !error; ++copy) {
        std::string path = copy == 1 ? fmt::format("{}/{}", parent, name) : fmt::format("{}/{}-{}", parent, name, copy);
        if (!std::filesystem::exists(path, error) && std::filesystem::create_directory(path, error))
            return path;
    }
    throw InputError("cannot make a folder in {}: {}.", parent, error.message());
}

} // namespace

std::string fileNameFrom(std::string_view text)
{
    constexpr std::size_t longestName = 80;
    std::string name;
    for (const unsigned char letter : text) {
        const bool continuesCharacter = (letter & 0xc0) == 0x80;
        if (name.size() >= longestName && !continuesCharacter)
            break;
        if (letter >= 0x80 || std::isalnum(letter) != 0)
            name += static_cast<char>(letter);
        else if (!name.empty() && !name.ends_with('-'))
            name += '-';
    }
    if (name.ends_with('-'))
        name.pop_back();
    return name.empty() ? "unnamed" : lowerCase(name.substr(0, longestName + 3));
}

std::size_t extractSubmissions(const Marks& marks, const std::string& folder)
{
    std::size_t count = 0;
    for (const MarkedSubmission& marked : marks.submissions) {
        throwIfCancelled();
        Submission submission;
        if (!problemOf([&] { submission = readSubmission(loadText(marked.path), marked.path); }).empty())
            continue;
        const std::string own = newFolderIn(folder, fileNameFrom(submission.name + ' ' + submission.studentId));
        int number = 0;
        for (const DataFile& file : submission.measurements.files)
            if (!file.text.empty())
                writeFile(fmt::format("{}/run-{}.{}", own, ++number,
                                      fileKindOf(file.text) == FileKind::Recording ? "mpirec" : "mpilens"),
                          file.text);
        number = 0;
        for (const SavedPlot& plot : submission.plots)
            writeFile(fmt::format("{}/plot-{}-{}.png", own, ++number, fileNameFrom(plot.title)), plot.png);
        ++count;
    }
    return count;
}

} // namespace mpilens::lessons
