// mpilens list: the benchmarks and their options, from the catalogue.
#include "app/commands/command.h"
#include "core/base/text.h"
#include "core/plan/catalogue.h"

#include <algorithm>

namespace mpilens
{
namespace
{

std::string overview()
{
    std::string text = "Benchmarks, each with its own options ('mpilens list BENCHMARK' explains them):\n";
    for (const Benchmark& benchmark : benchmarks())
        text += fmt::format("  {:16}{}\n  {:16}{}\n", benchmark.name, benchmark.summary, "",
                            joined(benchmark.options, " ", [](const Option& option) { return "--" + option.name; }));
    return fmt::format("{}\nSizes and sampling:\n{}\nLaunching:\n{}", text,
                       optionsText(samplingOptions(benchmarks().front())), optionsText(launchOptions()));
}

std::string details(const Benchmark& benchmark)
{
    return fmt::format("{}: {}.\nTime: {}\nBandwidth: {}.\n\n{}", benchmark.name, benchmark.summary, benchmark.time,
                       benchmark.bandwidth.empty() ? "none" : benchmark.bandwidth,
                       optionsText(engineOptions(benchmark)));
}

std::string markdownRow(const Option& option)
{
    const std::string values = replaced(placeholderOf(option), "|", "`, `");
    return fmt::format("| `--{}` | {} | {} | {}{} |", option.name, values.empty() ? "" : "`" + values + "`",
                       option.defaultValue, option.help, conditionText(option, "`"));
}

std::string referencePage()
{
    std::string page =
        "# Benchmarks and options\n\nWritten by `mpilens list --markdown`. An option whose values end in "
        "`[,...]` takes a list, and gives a curve for each value.\n\n"
        "| Benchmark | What it does | Time | Bandwidth | Default sizes |\n|---|---|---|---|---|\n";
    std::vector<std::pair<std::string, std::vector<std::string>>> usersOfRow;
    for (const Benchmark& benchmark : benchmarks()) {
        page += fmt::format("| `{}` | {} | {} | {} | {} |\n", benchmark.name, benchmark.summary, benchmark.time,
                            benchmark.bandwidth, benchmark.sizes);
        for (const Option& option : benchmark.options) {
            const std::string row = markdownRow(option);
            const auto known = std::ranges::find_if(usersOfRow, [&](const auto& entry) { return entry.first == row; });
            (known == usersOfRow.end() ? usersOfRow.emplace_back(row, std::vector<std::string>()) : *known)
                .second.push_back(benchmark.name);
        }
    }
    std::ranges::stable_sort(usersOfRow, {},
                             [](const auto& entry) { return entry.first.substr(0, entry.first.find("` ")); });
    page += "\n## What is measured\n\n| Option | Values | Default | Meaning | Benchmarks |\n|---|---|---|---|---|\n";
    for (const auto& [row, users] : usersOfRow)
        page += fmt::format("{} {} |\n", row, joined(users, ", "));
    for (const auto& [title, options] :
         {std::pair{"Sizes and sampling", samplingOptions(benchmarks().front())}, {"Launching", launchOptions()}}) {
        page += fmt::format("\n## {}\n\n| Option | Values | Default | Meaning |\n|---|---|---|---|\n", title);
        for (const Option& option : options)
            page += markdownRow(option) + '\n';
    }
    return page;
}

} // namespace

Command listCommand()
{
    return makeCommand("list", "List the benchmarks and their options", "[BENCHMARK...]",
                       {{.name = "markdown",
                         .type = OptionType::Flag,
                         .help = "Print the reference page of all options, in Markdown."}},
                       [](const Arguments& arguments) {
                           for (const auto& name : arguments.operands)
                               fmt::print("{}", details(benchmarkNamed(name)));
                           if (arguments.userOptions.has("markdown"))
                               fmt::print("{}", referencePage());
                           else if (arguments.operands.empty())
                               fmt::print("{}", overview());
                           return Done;
                       });
}

} // namespace mpilens
