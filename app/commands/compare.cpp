#include "app/commands/compare.h"

#include "app/commands/analysisjson.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/inputs.h"
#include "core/view/text/terminaltext.h"

namespace mpilens
{
namespace
{

void requireDistinctSeries(std::span<const Run> base, std::span<const Run> changed)
{
    std::set<std::pair<std::string, std::string>> inBase;
    for (const Run& run : base)
        for (const Series& series : run.series)
            inBase.emplace(run.source, series.name);
    for (const Run& run : changed)
        for (const Series& series : run.series)
            if (inBase.contains({run.source, series.name}))
                throw InputError("'{}' in {} is in both --base and --new. Choose different series with --base-series "
                                 "and --new-series; a whole name selects only that series.",
                                 series.name, run.source);
}

bool hasGate(const Settings& settings)
{
    return settings.has("fail-if-slower") || settings.has("fail-if-undecided");
}

int runCompare(const Arguments& arguments)
{
    const Settings& settings = arguments.userOptions;
    if (!settings.has("base") || !settings.has("new"))
        throw InputError("both --base and --new are needed: mpilens compare --base FILE... --new FILE...");
    const CompareOptions options = compareOptionsFrom(settings);
    const auto [base, changed] = openSides(settings.list("base"), settings.list("new"), settings);
    if (settings.has("base-series") || settings.has("new-series"))
        requireDistinctSeries(base, changed);
    try {
        return printComparison(compareRuns(base, changed, options), settings);
    } catch (const InputError& error) {
        const auto failed = std::ranges::find_if(changed, hasFailed);
        if (failed == changed.end() || !hasGate(settings))
            throw;
        throw RunError("the new run {} failed, and {}", failed->source, error.what());
    }
}

/// Why the check that was asked for fails; empty if it passes.
std::string gateFailure(const Comparison& comparison, const Settings& settings)
{
    if (hasGate(settings) && comparison.newRunFailed)
        return "a launch of the new configuration failed, or its data was corrupt";
    if (settings.has("fail-if-slower") && comparison.isSlowerAnywhere())
        return "the verdict is " + nameOf(comparison.verdict);
    if (settings.has("fail-if-undecided") && comparison.verdict == Verdict::Undecided)
        return "the verdict is undecided";
    if (settings.has("fail-if-undecided") && !comparison.isSlowerAnywhere() && !comparison.rulesOutSlower())
        return "some sizes are faster, but others are undecided or could not be judged";
    return {};
}

} // namespace

std::vector<Option> compareOptions()
{
    return {{.name = "least-effect",
             .defaultValue = "5%",
             .help = "The smallest change in time that counts as slower or faster.",
             .placeholder = "PERCENT%"},
            {.name = "fail-if-slower",
             .type = OptionType::Flag,
             .help = "Exit with status 1 if the verdict is slower or mixed, or the new run failed or was corrupt."},
            {.name = "fail-if-undecided",
             .type = OptionType::Flag,
             .help = "Exit with status 1 if a slowdown is neither shown nor ruled out, at any size."},
            {.name = "json", .type = OptionType::Flag, .help = "Print JSON, in seconds and bytes."}};
}

CompareOptions compareOptionsFrom(const Settings& settings)
{
    return {shareFrom("--least-effect", settings.text("least-effect"))};
}

int printComparison(const Comparison& comparison, const Settings& settings)
{
    for (const auto& warning : comparison.warnings)
        fmt::print(stderr, "mpilens: {}\n", printable(warning));
    fmt::print("{}", settings.has("json") ? comparisonJson(comparison) : comparisonText(comparison));
    std::fflush(stdout);
    if (const std::string failure = gateFailure(comparison, settings); !failure.empty()) {
        fmt::print(stderr, "mpilens: the check fails: {}.\n", failure);
        return Failed;
    }
    if (settings.has("fail-if-slower") && !comparison.rulesOutSlower())
        fmt::print(stderr,
                   "mpilens: --fail-if-slower passes, but only because {} undecided. Add --fail-if-undecided "
                   "to fail on that.\n",
                   comparison.verdict == Verdict::Undecided ? "the verdict is" : "some sizes are");
    return Done;
}

Command compareCommand()
{
    auto options = compareOptions();
    options.insert(
        options.begin(),
        {{.name = "base", .help = "The runs to compare against.", .arity = Arity::Many, .placeholder = "FILE"},
         {.name = "new", .help = "The runs to judge.", .arity = Arity::Many, .placeholder = "FILE"},
         {.name = "base-series",
          .help = "Like --series, but only for the base runs. Whole words match before parts of words. With "
                  "--new-series, it compares two series of one file.",
          .arity = Arity::Repeated},
         {.name = "new-series", .help = "Like --series, but only for the new runs.", .arity = Arity::Repeated}});
    return makeCommand("compare", "Say whether new runs are slower than base runs", "", withInputOptions(options),
                       runCompare);
}

} // namespace mpilens
