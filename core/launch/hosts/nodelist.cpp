#include "core/launch/hosts/nodelist.h"

#include "core/base/error.h"
#include "core/formats/open.h"

#include <QRegularExpression>

#include <set>

namespace mpilens
{
namespace
{

/// The names go to the launcher as one argument, of which Linux allows 128 KiB.
constexpr std::size_t mostNamedNodes = 5000;

QRegularExpressionMatch wholeMatch(const char* pattern, const std::string& text)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(QString(pattern)))
        .match(QString::fromStdString(text));
}

/// Splits at the commas that are not in brackets.
std::vector<std::string> entriesOfList(const std::string& list)
{
    std::vector<std::string> entries;
    bool open = false;
    for (const std::string& part : split(list, ',')) {
        if (open)
            entries.back().append(",").append(part);
        else
            entries.push_back(part);
        if (const auto bracket = part.find_last_of("[]"); bracket != std::string::npos)
            open = part[bracket] == '[';
    }
    return entries;
}

/// Adds a node for each name that the pattern stands for. Returns false if it is not a name or a range of names.
bool addNodes(std::vector<Node>& nodes, const std::string& pattern, int slotCount)
{
    const auto open = pattern.find('[');
    const auto close = pattern.find(']');
    if (open == std::string::npos || close == std::string::npos || close < open) {
        static const QRegularExpression name(R"(\A\w[\w.-]{0,252}\z)");
        if (nodes.size() == mostNamedNodes)
            throw InputError("more than {} nodes are named. With --slurm, give --nodes a count.", mostNamedNodes);
        nodes.push_back({pattern, slotCount});
        return name.match(QString::fromStdString(pattern)).hasMatch();
    }
    for (const std::string& range : split(pattern.substr(open + 1, close - open - 1), ',')) {
        const auto ends = split(range, '-');
        if (pattern.size() > 2000 || !matchesWhole(R"(\d{1,9}(-\d{1,9})?)", range) ||
            std::stoi(ends.front()) > std::stoi(ends.back()))
            return false;
        for (int number = std::stoi(ends.front()); number <= std::stoi(ends.back()); ++number)
            if (!addNodes(nodes,
                          fmt::format("{}{:0{}}{}", pattern.substr(0, open), number, ends.front().size(),
                                      pattern.substr(close + 1)),
                          slotCount))
                return false;
    }
    return true;
}

} // namespace

bool matchesWhole(const char* pattern, const std::string& text)
{
    return wholeMatch(pattern, text).hasMatch();
}

std::string Nodes::names() const
{
    return joined(named, ",", std::mem_fn(&Node::name));
}

std::string Nodes::withSlots() const
{
    return joined(named, ",", [](const Node& node) {
        return node.name + (node.slotCount > 0 ? fmt::format(":{}", node.slotCount) : "");
    });
}

Nodes nodesOf(const Settings& launcher)
{
    const std::string text = launcher.text("nodes");
    if (!launcher.has("nodes"))
        return {};
    if (matchesWhole(R"(\d+)", text)) {
        if (!launcher.has("slurm") || !matchesWhole(R"([1-9]\d{0,5})", text))
            throw InputError("--nodes: '{}' is not a valid value. Give host names, or with --slurm a count from 1.",
                             text);
        return {.count = std::stoi(text)};
    }
    Nodes nodes;
    static const QRegularExpression form(R"(\A([^:]+)(?::([1-9]\d{0,3}))?\z)");
    for (const auto& entry : entriesOfList(text)) {
        const auto match = form.match(QString::fromStdString(entry));
        if (!match.hasMatch() || !addNodes(nodes.named, match.captured(1).toStdString(), match.captured(2).toInt()))
            throw InputError("--nodes: '{}' is not a host name. Give names separated by commas, or a rising range "
                             "such as n[01-04].",
                             entry);
    }
    std::set<std::string> seen;
    for (const Node& node : nodes.named)
        if (!seen.insert(node.name).second && launcher.has("slurm"))
            throw InputError("--nodes: Slurm ignores a name that is repeated, as '{}' is. Write NAME:SLOTS.",
                             node.name);
    nodes.count = static_cast<int>(nodes.named.size());
    return nodes;
}

Nodes nodesInHostfile(const std::string& path)
{
    Nodes nodes;
    std::map<std::string, std::size_t> indexOf;
    int number = 0;
    for (const auto& whole : split(loadText(path), '\n')) {
        ++number;
        const std::string line = split(whole, '#').front();
        if (line.empty())
            continue;
        const auto match = wholeMatch(R"(([^\s:]+)(?:(?::|\s+slots=)([1-9]\d{0,3}))?(?:\s+max[_-]slots=\d+)?)", line);
        std::vector<Node> listed;
        if (!match.hasMatch() || !addNodes(listed, match.captured(1).toStdString(), match.captured(2).toInt()))
            throw InputError("{}: line {}: '{}' is not a node. Write NAME, NAME slots=N or NAME:N.", path, number,
                             line);
        for (const Node& node : listed) {
            if (const auto [known, isNew] = indexOf.try_emplace(node.name, nodes.named.size()); isNew) {
                addNodes(nodes.named, node.name, node.slotCount);
            } else {
                int& slotCount = nodes.named[known->second].slotCount;
                slotCount = std::max(slotCount, 1) + std::max(node.slotCount, 1);
            }
        }
    }
    if (nodes.named.empty())
        throw InputError("{} names no node. List one on each line.", path);
    return nodes;
}

} // namespace mpilens
