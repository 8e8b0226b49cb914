#include "core/view/accept/acceptancetext.h"

#include "core/view/text/html.h"
#include "core/view/text/terminaltext.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace mpilens
{
namespace
{

long countOf(const Acceptance& acceptance, CheckResult result)
{
    return std::ranges::count(acceptance.checks, result, &Check::result);
}

/// XML allows neither control characters nor bytes that are not UTF-8. The JSON library replaces the latter.
std::string xmlText(const std::string& text)
{
    const nlohmann::json whole = printable(text);
    const std::string valid =
        nlohmann::json::parse(whole.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    return htmlText(replaced(replaced(valid, "\ufffe", "?"), "\uffff", "?"));
}

std::string machineLine(const std::string& label, const MachineSummary& machine)
{
    std::vector<std::string> parts = {machine.mpi.empty() ? machine.tools : machine.mpi, machine.transport,
                                      machine.hosts, machine.dates};
    std::erase(parts, "");
    return parts.empty() ? "" : paragraph(label, joined(parts, ", "));
}

} // namespace

std::string labelOf(CheckResult result)
{
    constexpr std::array labels = {"PASS", "UNDECIDED", "FAIL"};
    return labels.at(static_cast<std::size_t>(result));
}

std::string tallyOf(const Acceptance& acceptance)
{
    const long failed = countOf(acceptance, CheckResult::Fail);
    const long open = countOf(acceptance, CheckResult::Undecided);
    const std::size_t all = acceptance.checks.size();
    if (failed > 0)
        return fmt::format("{} of {} checks failed{}.", failed, all,
                           open > 0 ? ", and " + counted(open, "is", "are") + " undecided" : "");
    if (open > 0)
        return fmt::format("{} of {} checks {} undecided, and none failed.", open, all, open == 1 ? "is" : "are");
    return fmt::format("All {} checks passed.", all);
}

SideNames sideNamesOf(const Acceptance& acceptance)
{
    return acceptance.paired ? SideNames() : SideNames{"reference", "tested"};
}

TextTable machineTable(const Acceptance& acceptance)
{
    const SideNames names = sideNamesOf(acceptance);
    TextTable table = {{"", names.tested}};
    if (acceptance.reference)
        table.front().emplace(table.front().begin() + 1, names.reference);
    for (const auto& [label, text] : {std::pair{"Hosts", &MachineSummary::hosts},
                                      {"Processor", &MachineSummary::processor},
                                      {"MPI library", &MachineSummary::mpi},
                                      {"Transport", &MachineSummary::transport},
                                      {"Measured on", &MachineSummary::dates},
                                      {"Measured by", &MachineSummary::tools}}) {
        std::vector<std::string> row = {label, acceptance.machine.*text};
        if (acceptance.reference)
            row.insert(row.begin() + 1, *acceptance.reference.*text);
        const bool unknown = std::ranges::count(row, "") + 1 == std::ssize(row);
        std::ranges::replace(row, std::string(), std::string("not recorded"));
        if (!unknown || text == &MachineSummary::hosts || text == &MachineSummary::mpi)
            table.push_back(std::move(row));
    }
    return table;
}

std::string acceptanceText(const Acceptance& acceptance)
{
    constexpr std::size_t mostListed = 12;
    std::string text;
    const std::size_t notPassed = acceptance.checks.size() - countOf(acceptance, CheckResult::Pass);
    for (const Check& check : std::span(acceptance.checks).first(std::min(notPassed, mostListed)))
        text += printable(fmt::format("{:<10} {}\n", labelOf(check.result), check.name)) +
                paragraph(std::string(11, ' '), check.message);
    if (notPassed > mostListed)
        text += fmt::format("{} more did not pass. JSON, JUnit and the report list all.\n", notPassed - mostListed);
    text += notPassed > 0 ? "\n" : "";
    text += machineLine(acceptance.paired ? "New:       " : "Tested:    ", acceptance.machine);
    if (acceptance.reference)
        text += machineLine(acceptance.paired ? "Base:      " : "Reference: ", *acceptance.reference);
    for (const std::string& note : std::span(acceptance.notes).first(std::min(acceptance.notes.size(), mostListed)))
        text += paragraph("Note:      ", capitalised(note));
    if (!acceptance.standards.empty())
        text += paragraph("", acceptance.standards);
    return text + fmt::format("{}: {}\n", labelOf(acceptance.result), tallyOf(acceptance));
}

std::string junitText(const Acceptance& acceptance)
{
    const std::string counts =
        fmt::format(R"(name="mpilens accept" tests="{}" failures="{}" errors="{}")", acceptance.checks.size(),
                    countOf(acceptance, CheckResult::Fail), countOf(acceptance, CheckResult::Undecided));
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n<testsuite {0} skipped=\"0\">\n<properties>\n",
        counts);
    const TextTable machines = machineTable(acceptance);
    for (const auto& row : std::span(machines).subspan(1))
        for (std::size_t side = 1; side < row.size(); ++side)
            xml += fmt::format("<property name=\"{} ({})\" value=\"{}\"/>\n", row.front(), machines.front()[side],
                               xmlText(row[side]));
    xml += "</properties>\n";
    for (const Check& check : acceptance.checks) {
        const std::string message = xmlText(check.message);
        xml += fmt::format("<testcase classname=\"mpilens.accept\" name=\"{}\" time=\"0\">", xmlText(check.name));
        if (check.result == CheckResult::Pass)
            xml += fmt::format("<system-out>{}</system-out>", message);
        else
            xml += fmt::format(R"(<{0} type="{1}" message="{2}">{2}</{0}>)",
                               check.result == CheckResult::Fail ? "failure" : "error", nameOf(check.result), message);
        xml += "</testcase>\n";
    }
    return xml + "</testsuite>\n</testsuites>\n";
}

} // namespace mpilens
