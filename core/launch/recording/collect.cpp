#include "core/launch/recording/collect.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/loadtext.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/shell.h"
#include "core/schedule/recording/open.h"

#include <nlohmann/json.hpp>

namespace mpilens
{
namespace
{

using recording::CallSite;

/// For each line of a module and its addresses, it prints a heading, the symbol that holds each address, and then what
/// the debugging information says of each: its function and its place. Without that information, addr2line takes the
/// nearest symbol for the function, which in a stripped module is often another one. The tools only read the module.
constexpr const char* symbolScript = R"sh(
unset DEBUGINFOD_URLS
symbols() { nm --defined-only --print-size --radix=d --demangle "$@" 2>/dev/null; }
while IFS=$'\t' read -r -u 3 module addresses; do
    echo '== module'
    [ -f "$module" ] || continue
    { printf '%d ' $addresses; echo; symbols "$module"; symbols --dynamic "$module"; } | awk '
        NR == 1 { count = split($0, wanted); next }
        $3 ~ /^[TtWw]$/ { start = $1 + 0; end = start + $2
                          for (i = 1; i <= count; i++) if (wanted[i] + 0 >= start && wanted[i] + 0 < end) found[i] = $0 }
        END { for (i = 1; i <= count; i++) { sub(/^[0-9]+ [0-9]+ . /, "", found[i]); print found[i] } }'
    printf '%s\n' $addresses | addr2line --functions --demangle --exe="$module" 2>/dev/null
done
)sh";

std::string recordingLine(const nlohmann::ordered_json& fields)
{
    nlohmann::ordered_json line = {{"tag", "MPILENS-RECORDING"}, {"version", recording::recordingVersion}};
    line.update(fields);
    return line.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

/// A C++ name loses its parameters, which would fill a table.
std::string readableName(const std::string& symbol)
{
    const std::string name = replaced(symbol.substr(0, symbol.find('@')), "(anonymous namespace)::", "");
    return name.find("operator()") == std::string::npos ? name.substr(0, name.find('(')) : name;
}

void applySymbol(CallSite& site, const std::string& symbol, const std::string& function, const std::string& place)
{
    const std::string fileAndLine = place.substr(0, place.find(" (discriminator"));
    const auto colon = std::min(fileAndLine.rfind(':'), fileAndLine.size());
    site.line = static_cast<int>(
        std::min(parseNumber(fileAndLine.substr(std::min(colon + 1, fileAndLine.size()))).value_or(0), 1e9));
    site.file = site.line > 0 ? fileAndLine.substr(0, colon) : "";
    site.function = site.line > 0 && function != "??" ? function : symbol;
}

std::string symbolsLine(const Site& place, std::vector<CallSite> sites)
{
    std::map<std::string, std::vector<CallSite*>> byModule;
    for (CallSite& site : sites)
        if (site.module.starts_with('/') && site.module.find_first_of("\t\n") == std::string::npos)
            byModule[site.module].push_back(&site);
    std::string input;
    for (const auto& [module, own] : byModule)
        input += fmt::format("{}\t{}\n", module, joined(own, " ", [](const CallSite* site) { return site->address; }));
    const auto lines = split(
        input.empty() ? ""
                      : runScript(place, symbolScript, QByteArray::fromStdString(input), Interruption::Deferred).out,
        '\n');
    auto line = lines.begin();
    for (const auto& [module, own] : byModule) {
        if (line == lines.end())
            break;
        const auto end = std::find(line + 1, lines.end(), "== module");
        for (std::size_t index = 0; index < own.size() && end - line > 3 * std::ssize(own); ++index)
            applySymbol(*own[index], line[1 + index], line[1 + own.size() + 2 * index],
                        line[2 + own.size() + 2 * index]);
        line = end;
    }
    auto symbols = nlohmann::ordered_json::array();
    for (const CallSite& site : sites)
        symbols.push_back(
            {site.module, std::stoll(site.address, nullptr, 16), readableName(site.function), site.file, site.line});
    return recordingLine({{"symbols", symbols}});
}

} // namespace

std::string launchLine(const std::string& command, bool oversubscribed)
{
    return recordingLine({{"command", command}, {"oversubscribed", oversubscribed}});
}

CollectedRecording collectRecording(const Site& site, const std::string& folder)
{
    const ScriptResult files =
        runScript(site,
                  fmt::format(R"sh(CDPATH= cd -- {} || exit
echo "$(head -c 10 {} 2>/dev/null)"
find . -maxdepth 1 -type f -name 'rank-*.jsonl' -print0 | sort -z -V | xargs -0 -r cat | head -c {}
cat {} 2>/dev/null || :)sh",
                              shellPath(folder), statusFileName, maxFileBytes + 1, launchFileName),
                  {}, Interruption::Deferred);
    if (files.status != 0)
        throw RunError("cannot read the folder {} on {}.{}", folder, site.name(), quotedOutput(files.err));
    const std::size_t firstLineEnd = std::min(files.out.find('\n'), files.out.size());
    CollectedRecording collected;
    if (const auto status = parseNumber(files.out.substr(0, firstLineEnd)); status && *status >= 0 && *status < 256)
        collected.status = static_cast<int>(*status);
    if (files.out.find(R"("rank":)") == std::string::npos)
        return collected;
    collected.text = files.out.substr(firstLineEnd + 1);
    collected.text += collected.text.ends_with('\n') ? "" : "\n";
    collected.text += symbolsLine(site, recording::readRecording(collected.text, folder).sites);
    if (collected.status)
        collected.text += recordingLine({{"status", *collected.status}});
    return collected;
}

} // namespace mpilens
