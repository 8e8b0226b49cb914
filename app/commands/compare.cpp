#include "app/commands/compare.h"

#include "app/commands/analysisjson.h"
#include "app/commands/analysistext.h"
#include "app/commands/inputs.h"
#include "core/result/error.h"
#include "core/result/text.h"

namespace mpilens
{
namespace
{

/// "5%" and "0.05" say the same. A bare 5 could mean either 5% or 500%, and a gate must not guess.
double leastEffectFrom(const std::string& text)
{
    const bool percent = text.ends_with('%');
    const auto number = parseNumber(trimmed(std::string_view(text).substr(0, text.size() - (percent ? 1 : 0))));
    if (!number || *number < 0 || (!percent && *number >= 1))
        throw InputError("--least-effect: '{}' will not do. Give a percentage such as 5%, or a share below 1 such as "
                         "0.05.",
                         text);
    return percent ? *number / 100 : *number;
}

int runCompare(const Arguments& arguments)
{
    const Settings& settings = arguments.given;
    if (!settings.has("base") || !settings.has("new"))
        throw InputError("both sides are needed: mpilens compare --base FILE... --new FILE...");
    const auto base = openInputs(settings.list("base"), settings);
    return printComparison(base, openInputs(settings.list("new"), settings), settings);
}

} // namespace

std::vector<Option> compareOptions()
{
    return {{.name = "least-effect",
             .fallback = "5%",
             .help = "The smallest change in time that counts as slower or faster.",
             .placeholder = "PERCENT%"},
            {.name = "fail-if-slower",
             .type = OptionType::Flag,
             .help = "Exit with status 1 if the verdict is slower or mixed."},
            {.name = "json", .type = OptionType::Flag, .help = "Print JSON, in seconds and bytes."}};
}

CompareOptions compareOptionsFrom(const Settings& settings)
{
    return {leastEffectFrom(settings.text("least-effect"))};
}

int printComparison(std::span<const Run> base, std::span<const Run> changed, const Settings& settings)
{
    const Comparison comparison = compareRuns(base, changed, compareOptionsFrom(settings));
    for (const auto& warning : comparison.warnings)
        fmt::print(stderr, "mpilens: {}\n", printable(warning));
    fmt::print("{}", settings.has("json") ? comparisonJson(comparison) : comparisonText(comparison));
    if (settings.has("fail-if-slower") && comparison.verdict == Verdict::Undecided)
        fmt::print(stderr, "mpilens: --fail-if-slower passes, but only because the verdict is undecided.\n");
    return settings.has("fail-if-slower") && comparison.isSlowerAnywhere() ? Failed : Done;
}

Command compareCommand()
{
    auto options = compareOptions();
    options.insert(
        options.begin(),
        {{.name = "base", .help = "The runs to compare against.", .arity = Arity::Many, .placeholder = "FILE"},
         {.name = "new", .help = "The runs to judge.", .arity = Arity::Many, .placeholder = "FILE"}});
    return makeCommand("compare", "Say whether new runs are slower than base runs", "", withInputOptions(options),
                       runCompare);
}

} // namespace mpilens
