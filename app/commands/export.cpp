// mpilens export: results as CSV, JSON, or OSU's or mpptest's layout.
#include "core/formats/export.h"
#include "app/commands/command.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"

#include <unistd.h>

#include <cstring>

namespace mpilens
{
namespace
{

int exportFiles(const Arguments& arguments)
{
    const Settings& userOptions = arguments.userOptions;
    const std::string output = userOptions.text("output");
    if (output != "-")
        requireOutputIsNoInput(output, arguments.operands);

    const auto format = userOptions.has("format")
                            ? enumNamed<ExportFormat>(exportFormatNames, userOptions.text("format"))
                            : exportFormatFor(output);
    const auto runs = openInputs(arguments.operands, userOptions);
    std::string text = exportText(runs, format);
    if (const std::string loss = exportLoss(runs, format); !loss.empty())
        fmt::print(stderr, "mpilens: {}\n", printable(loss));
    if (!output.empty() && output != "-") {
        writeFile(output, text);
        return Done;
    }
    if (::isatty(STDOUT_FILENO))
        text = printable(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
        throw RunError("cannot write to standard output: {}.", std::strerror(errno));
    return Done;
}

} // namespace

Command exportCommand()
{
    return makeCommand("export", "Write results as CSV, JSON, or in OSU's or mpptest's layout", "FILE",
                       withInputOptions({{.name = "format",
                                          .type = OptionType::Choice,
                                          .help = "csv has a row per size, samples a row per sample. By default the "
                                                  "output's extension decides (.json, .osu, .gpl), else csv.",
                                          .choices = exportFormatNames},
                                         {.name = "output",
                                          .help = "Write to this file, not to standard output.",
                                          .letter = 'o',
                                          .placeholder = "FILE"}}),
                       exportFiles);
}

} // namespace mpilens
