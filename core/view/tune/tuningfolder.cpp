#include "core/view/tune/tuningfolder.h"

#include "core/formats/tunedsettings.h"
#include "core/formats/writefile.h"
#include "core/view/tune/tuningreport.h"
#include "core/view/tune/tuningscope.h"
#include "core/view/tune/tuningtext.h"

#include <fmt/format.h>

namespace mpilens::tuning
{
namespace
{

constexpr std::string_view parameterPrefix = "OMPI_MCA_";

std::string quotedWord(const std::string& word)
{
    return shellCommand(std::vector{word});
}

std::string commentLine(const std::string& text)
{
    return "# " + printable(replaced(text, "\n", " ")) + '\n';
}

std::string openingComments(const Tuning& tuning)
{
    std::string text = commentLine("Written by mpilens tune; report.txt says more. " + headlineOf(tuning));
    for (const std::string& layout : layoutsOf(tuning))
        text += commentLine(fmt::format("It holds for {}.", layout));
    if (const std::string conditions = conditionsOf(tuning); !conditions.empty())
        text += commentLine(conditions);
    for (const std::string& warning : warningsOf(tuning))
        text += commentLine("WARNING: " + warning);
    return text;
}

} // namespace

std::string environmentScript(const Tuning& tuning)
{
    const TunedSettings settings = tunedSettings(tuning);
    const std::string indent = settings.files.empty() ? "" : "    ";
    std::string exports;
    for (const auto& [name, value] : settings.variables)
        exports += fmt::format("{}export {}={}\n", indent, name, quotedWord(value));
    for (const RulesFile& file : settings.files)
        exports += fmt::format("{}export {}=\"$mpilens_folder/{}\"\n", indent, file.variable, file.name);
    for (const std::string& warning : warningsOf(tuning))
        exports +=
            fmt::format("{}printf '%s\\n' {} >&2\n", indent, quotedWord(printable("mpilens: warning: " + warning)));
    if (settings.files.empty())
        return openingComments(tuning) + exports;
    return openingComments(tuning) + fmt::format(R"sh(
# Under bash, the rules are looked for beside this file first, so the folder can be moved.
mpilens_folder={0}
if [ -n "${{BASH_SOURCE:-}}" ] && [ -r "$(dirname -- "$BASH_SOURCE")/{1}" ]; then
    mpilens_folder=$(CDPATH='' cd -- "$(dirname -- "$BASH_SOURCE")" && pwd)
fi
if [ -r "$mpilens_folder/{1}" ]; then
    if [ "${{{3}:-$mpilens_folder/{1}}}" != "$mpilens_folder/{1}" ]; then
        echo "mpilens: warning: these rules replace those in ${3}." >&2
    fi
{2}else
    echo "mpilens: $mpilens_folder/{1} cannot be read, so MPI keeps its defaults." >&2
fi
unset mpilens_folder
)sh",
                                                 quotedWord(tuning.folder), settings.files.front().name, exports,
                                                 settings.files.front().variable);
}

std::string parameterFragment(const Tuning& tuning)
{
    // It may be added to a file whose last line has no end.
    std::string text = '\n' + openingComments(tuning);
    for (const auto& [name, value] : tunedSettings(tuning).withFilesIn(tuning.folder))
        text += name.starts_with(parameterPrefix)
                    ? fmt::format("{} = {}\n", name.substr(parameterPrefix.size()), value)
                    : commentLine(fmt::format("Set this in the environment of every rank: {}={}", name, value));
    return text;
}

void writeTuningFolder(const Tuning& tuning)
{
    const auto write = [&](const std::string& name, const std::string& text) {
        writeFile(tuning.folder + '/' + name, text);
    };
    if (libraryNamed(tuning.subjects.front().environment.mpi) == RunSetup::Library::OpenMpi) {
        auto files = tunedSettings(tuning).files;
        if (files.empty())
            files.push_back(openMpiRules({}));
        for (const RulesFile& file : files)
            write(file.name, file.text);
        write("mca-params.conf", parameterFragment(tuning));
    }
    write("report.txt", reportText(tuning));
    write("env.sh", environmentScript(tuning));
}

} // namespace mpilens::tuning
