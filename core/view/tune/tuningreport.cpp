#include "core/view/tune/tuningreport.h"

#include "core/formats/tunedsettings.h"
#include "core/view/tune/tuningfigures.h"
#include "core/view/tune/tuningscope.h"
#include "core/view/tune/tuningtext.h"

#include <fmt/format.h>

namespace mpilens::tuning
{
namespace
{

struct Block {
    enum Kind { Heading, Text, Command, Table, Map };

    Kind kind = Text;
    std::string text;
    TextTable table;
    std::size_t leftColumns = 0;
    const Subject* subject = nullptr;
};

using Blocks = std::vector<Block>;

std::string sourcingCommand(const Tuning& tuning)
{
    return shellCommand(std::vector<std::string>{".", tuning.folder + "/env.sh"});
}

bool writes(const Tuning& tuning, Control::Kind kind, bool eagerLimit = false)
{
    return std::ranges::any_of(tuning.subjects, [&](const Subject& subject) {
        return !subject.rules.empty() && subject.control.kind == kind && subject.isEagerLimit == eagerLimit;
    });
}

Blocks answerBlocks(const Tuning& tuning)
{
    Blocks blocks = {{Block::Text, headlineOf(tuning)}};
    for (const Subject& subject : tuning.subjects)
        blocks.push_back({Block::Text, conclusionOf(subject, tuning)});
    blocks.push_back({.kind = Block::Table, .table = winnersTable(tuning), .leftColumns = 6});
    for (const std::string& warning : warningsOf(tuning))
        blocks.push_back({Block::Text, "Warning: " + warning});
    if (!caveatsOf(tuning).empty())
        blocks.push_back({Block::Text, "No setting can tell such calls from others. Use these settings only for "
                                       "programs that make no such call, or tune again with --safe."});
    return blocks;
}

void addScope(Blocks& blocks, const Tuning& tuning)
{
    blocks.push_back({Block::Heading, "Where it applies"});
    for (const std::string& layout : layoutsOf(tuning))
        blocks.push_back({Block::Text, layout + '.'});
    blocks.push_back({Block::Text, conditionsOf(tuning)});
    const Environment& environment = tuning.subjects.front().environment;
    blocks.push_back(
        {Block::Text, fmt::format("It was measured at {} with the library {}, on {} ({}). Tune again "
                                  "after a change of the library, the network or the nodes.",
                                  environment.started, environment.library,
                                  environment.hosts.empty() ? ""
                                                            : environment.hosts.front().name +
                                                                  (environment.hosts.size() > 1 ? " and others" : ""),
                                  environment.processor)});
    if (writes(tuning, Control::RulesFile))
        blocks.push_back({Block::Text, "A rule applies only to its sizes, on a communicator of exactly its number of "
                                       "ranks. Open MPI's rules cannot tell how those ranks are laid out, so they also "
                                       "apply to that number on other nodes, or in part of a larger job."});
    if (writes(tuning, Control::Variable, true))
        blocks.push_back(
            {Block::Text,
             "The eager limit applies to every message of its transport. A higher one takes more memory for each peer, "
             "and a lower one can make a program hang that wrongly relies on MPI_Send being buffered."});
    for (const std::string& warning : tuning.warnings)
        blocks.push_back({Block::Text, "Note: " + capitalised(warning)});
}

void addUse(Blocks& blocks, const Tuning& tuning)
{
    const auto say = [&](const std::string& text) { blocks.push_back({Block::Text, text}); };
    const auto command = [&](const std::string& text) { blocks.push_back({Block::Command, text}); };
    blocks.push_back({Block::Heading, "How to use it"});
    if (!tuning.changesAnything()) {
        say("There is nothing to change. env.sh sets nothing, so a job script may read it all the same.");
        return;
    }
    const TunedSettings settings = tunedSettings(tuning);
    const bool isOpenMpi = libraryNamed(tuning.subjects.front().environment.mpi) == RunSetup::Library::OpenMpi;
    say("mpilens has changed no configuration. For one shell or job script, put this before mpirun or srun:");
    command(sourcingCommand(tuning));
    if (!settings.files.empty())
        say("Every node must be able to read the rules at the same path. A rank that cannot silently keeps the "
            "defaults, and a job whose ranks disagree hangs. If you move the folder, env.sh finds the rules beside it "
            "under bash; correct the path in mca-params.conf yourself.");
    if (!settings.files.empty())
        say("Open MPI reads one file of rules, so these replace any earlier tuning's. To keep rules for other "
            "collectives or numbers of ranks, tune them all in one command. To undo a default, remove its lines.");
    if (isOpenMpi && settings.variables.contains("UCX_RNDV_THRESH"))
        say("Open MPI's mpirun passes UCX_RNDV_THRESH to other nodes only with -x UCX_RNDV_THRESH, and "
            "mca-params.conf cannot set it.");
    if (!warningsOf(tuning).empty())
        say("Do not make these settings a default for programs that you do not know: see the warning above.");
    if (!isOpenMpi) {
        say("For a user's default, add that line to ~/.profile. For a site's, set the variables of env.sh in the "
            "library's module file.");
        return;
    }
    const std::string fragment = shellCommand(std::vector{tuning.folder + "/mca-params.conf"});
    say("For a user's default, add the fragment to that user's parameters, which all Open MPI versions read:");
    command(fmt::format("mkdir -p ~/.openmpi && cat {} >> ~/.openmpi/mca-params.conf", fragment));
    say("For a site's default, put the folder where all users can read it, and add the fragment to "
        "openmpi-mca-params.conf on every node. That file is in the folder that this command names:");
    command("ompi_info --path sysconfdir");
}

void addEvidence(Blocks& blocks, const Tuning& tuning)
{
    if (tuning.changesAnything()) {
        blocks.push_back({Block::Heading, "The check"});
        blocks.push_back(
            {Block::Text,
             fmt::format("Each gain above is from {} fresh pairs of launches, one with exactly the written "
                         "settings and one without. The two differ in nothing else, so the gain also shows "
                         "that the library read the settings. To see that comparison again:",
                         tuning.pairs)});
        const std::string runs = tuning.folder + '/' + tuning.checkFolder;
        blocks.push_back(
            {Block::Command, shellCommand(std::vector<std::string>{"mpilens", "compare", "--base", runs + "/default",
                                                                   "--new", runs + "/tuned"})});
    }
    for (const Subject& subject : tuning.subjects) {
        if (subject.table.candidates.empty())
            continue;
        blocks.push_back({Block::Heading, subject.isEagerLimit ? "The eager limit, by a ping-pong" : titleOf(subject)});
        if (!subject.rules.empty())
            blocks.push_back({Block::Text, "The check:"});
        blocks.push_back({.kind = Block::Table, .table = checkTable(subject)});
        blocks.push_back({.kind = Block::Map, .subject = &subject});
    }
    blocks.push_back({Block::Heading, "The command"});
    blocks.push_back({Block::Command, tuning.command});
}

Blocks reportBlocks(const Tuning& tuning)
{
    Blocks blocks = answerBlocks(tuning);
    addScope(blocks, tuning);
    addUse(blocks, tuning);
    addEvidence(blocks, tuning);
    return blocks;
}

/// A few columns at a time, each part beside the first two.
std::string inNarrowParts(const TextTable& table)
{
    constexpr std::ptrdiff_t repeated = 2;
    constexpr std::ptrdiff_t perPart = 5;
    const std::ptrdiff_t columns = std::ssize(table.front());
    std::string text;
    for (std::ptrdiff_t first = repeated; first < columns; first += perPart) {
        const auto partOf = [&](const std::vector<std::string>& row) {
            std::vector part(row.begin(), row.begin() + repeated);
            part.insert(part.end(), row.begin() + first, row.begin() + std::min(first + perPart, columns));
            return part;
        };
        text += '\n' + alignedTable(transformed(table, partOf), 1);
    }
    return text;
}

std::string plainText(const Blocks& blocks)
{
    std::string text;
    for (const Block& block : blocks) {
        if (block.kind == Block::Heading)
            text += fmt::format("\n{}\n{}\n", block.text, std::string(block.text.size(), '-'));
        else if (block.kind == Block::Map)
            text += "\nThe search, as speed-ups over the default:\n" + inNarrowParts(mapTable(*block.subject));
        else if (block.kind == Block::Table && !block.table.empty())
            text += '\n' + alignedTable(block.table, block.leftColumns) + '\n';
        else if (!block.text.empty())
            text += (block.kind == Block::Command ? "    " : "") + block.text + '\n';
    }
    return printable(replaced(text, "\n\n\n", "\n\n"));
}

} // namespace

std::string summaryText(const Tuning& tuning)
{
    Blocks blocks = answerBlocks(tuning);
    blocks.push_back({Block::Text, fmt::format("This holds for {}.", joined(layoutsOf(tuning), "; and for "))});
    blocks.push_back({Block::Text, conditionsOf(tuning)});
    if (tuning.changesAnything()) {
        blocks.push_back({Block::Text, "To use it in a shell or a job script:"});
        blocks.push_back({Block::Command, sourcingCommand(tuning)});
    }
    blocks.push_back({Block::Text, fmt::format("The report is {}/report.txt.", tuning.folder)});
    return plainText(blocks);
}

std::string reportText(const Tuning& tuning)
{
    return plainText(reportBlocks(tuning));
}

ReportDocument reportDocument(const Tuning& tuning, bool withMaps)
{
    ReportDocument report{.title = "MPI tuning"};
    report.addHeading(1, report.title);
    for (const Block& block : reportBlocks(tuning)) {
        if (block.kind == Block::Heading) {
            report.addHeading(2, block.text);
        } else if (block.kind == Block::Map && !withMaps) {
            report.addText("The Map tab shows the search.", "muted");
        } else if (block.kind == Block::Map) {
            constexpr int rowPoints = 22;
            const Figure map = mapFigure(*block.subject);
            const int rows = static_cast<int>(block.subject->table.candidates.size());
            report.addPicture({map, 170 + rowPoints * rows, map.title});
        } else if (block.kind == Block::Table && !block.table.empty()) {
            report.addTable(block.table, block.leftColumns);
        } else {
            report.addText(block.text, block.kind == Block::Command ? "command" : "");
        }
    }
    return report;
}

} // namespace mpilens::tuning
