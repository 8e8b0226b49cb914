#include "ui/report/mask.h"

#include "core/result/text.h"
#include "ui/parts/plaintext.h"

#include <QRegularExpression>
#include <QSysInfo>

#include <fmt/format.h>

#include <filesystem>
#include <set>
#include <unordered_map>

namespace mpilens
{
namespace
{

bool isWordCharacter(char character)
{
    return std::isalnum(static_cast<unsigned char>(character)) != 0;
}

/// Learns names, then replaces them wherever they stand as a whole word.
class Aliases
{
public:
    void addHost(const std::string& name)
    {
        const std::string full = lowerCase(name);
        const bool isAddress = full.find_first_not_of("0123456789.") == std::string::npos;
        const std::string first = isAddress ? full : full.substr(0, full.find('.'));
        add(first, "host", m_hosts);
        if (first.size() + 1 < full.size() && m_aliases.contains(first)) {
            remember(full, m_aliases[first]);
            remember(full.substr(first.size() + 1), "domain");
        }
    }

    void addUser(const std::string& name) { add(lowerCase(name), "user", m_users); }

    /// Files of one name in different folders stay apart.
    void hideSource(std::string& source)
    {
        const std::string folder = std::filesystem::path(source).parent_path();
        applyToFile(source);
        if (m_sources.try_emplace(source, folder).first->second != folder)
            source.insert(0, aliasOfFolder(folder) + '/');
    }

    /// A title may begin with the file's folder, which may be named after anybody.
    void hideFolder(std::string& title, const std::string& source)
    {
        const auto path = std::filesystem::path(source).parent_path();
        const std::string folder = path.filename();
        if (title.starts_with(folder + '/') && !m_aliases.contains(lowerCase(folder)))
            title.replace(0, folder.size(), aliasOfFolder(path));
    }

    /// Where launchers, shells and other tools print names.
    void learnFrom(const std::string& line)
    {
        static const QRegularExpression names(
            R"((?<![\w.-])(?<user>[\w.-]++)@(?<host>[\w-]++(?:\.[\w-]++)*+)|/(?:home\d*|[Uu]sers?|u)/(?<owner>[\w.-]++))"
            R"(|\[(?<speaker>[\w.-]++):\d++[\]:]|(?:[Hh]ost(?:name)?:|[Nn]ode:|on node|Pid +\d++ on) +(?<named>[\w-]++(?:\.[\w-]++)*+))"
            R"(|(?<![\w.])(?<address>\d{1,3}(?:\.\d{1,3}){3})(?!\w|\.\d|-\w))");
        for (const auto& match : names.globalMatch(qt(line))) {
            for (const char* group : {"user", "owner"})
                addUser(match.captured(group).toStdString());
            for (const char* group : {"host", "speaker", "named", "address"})
                addHost(match.captured(group).toStdString());
        }
    }

    void apply(std::string& text) const
    {
        static const QRegularExpression path(R"((?<![\w.…/])/[^\s/:,'"]++(?:/[^\s/:,'"]*+)++)");
        const std::string plain = qt(text).replace(path, "/…").toStdString();
        const std::string lower = lowerCase(plain);
        text.clear();
        for (std::size_t at = 0; at < plain.size();) {
            const auto endsName = [&](std::size_t length) {
                return at + length <= lower.size() && !isWordCharacter(lower[at + length]) &&
                       m_aliases.contains(lower.substr(at, length));
            };
            const auto length =
                at > 0 && isWordCharacter(lower[at - 1]) ? m_lengths.end() : std::ranges::find_if(m_lengths, endsName);
            text += length == m_lengths.end() ? plain.substr(at, 1) : m_aliases.at(lower.substr(at, *length));
            at += length == m_lengths.end() ? 1 : *length;
        }
    }

    void applyToFile(std::string& path) const
    {
        path = std::filesystem::path(path).filename();
        apply(path);
    }

private:
    std::string aliasOfFolder(const std::string& path)
    {
        return fmt::format("folder{}", m_folders.try_emplace(path, m_folders.size() + 1).first->second);
    }

    void add(const std::string& name, const char* kind, int& count)
    {
        // These say nothing of anybody, and a bare number is a count of nodes.
        if (name != "root" && name != "localhost" && name.find_first_not_of("0123456789") != std::string::npos &&
            !m_aliases.contains(name))
            remember(name, fmt::format("{}{}", kind, ++count));
    }

    void remember(const std::string& name, const std::string& alias)
    {
        constexpr std::size_t longestName = 255;
        if (name.size() <= longestName && m_aliases.try_emplace(name, alias).second)
            m_lengths.insert(name.size());
    }

    std::unordered_map<std::string, std::string> m_aliases;
    std::set<std::size_t, std::greater<>> m_lengths;
    std::unordered_map<std::string, std::size_t> m_folders;
    std::unordered_map<std::string, std::string> m_sources; ///< The folder in which each file name came first.
    int m_hosts = 0;
    int m_users = 0;
};

/// Everything of a run that a user, a launcher or a machine may have written.
void forEachText(Run& run, const std::function<void(std::string&)>& visit)
{
    const auto visitAll = [&](std::vector<std::string>& texts) { std::ranges::for_each(texts, visit); };
    visit(run.command);
    visitAll(run.log);
    visitAll(run.warnings);
    for (Series& series : run.series) {
        visit(series.name);
        for (auto& [name, value] : series.settings)
            visit(value);
    }
    for (PairMap& map : run.pairMaps) {
        visit(map.name);
        visitAll(map.names);
    }
    for (Launch& launch : run.launches) {
        Environment& environment = launch.environment;
        for (std::string* text : {&launch.command, &launch.message, &environment.mpi, &environment.kernel})
            visit(*text);
        for (Settings* settings : {&launch.options, &launch.launcher})
            for (auto& [name, values] : settings->values)
                visitAll(values);
        for (Host& host : environment.hosts)
            visit(host.name);
        for (auto& [name, value] : environment.variables)
            visit(value);
    }
}

void learnPlaces(Aliases& aliases, const Launch& launch)
{
    for (const Host& host : launch.environment.hosts)
        aliases.addHost(host.name);
    const Settings& launcher = launch.launcher;
    aliases.learnFrom(launcher.text("ssh"));
    aliases.addUser(launcher.text("account"));
    for (const std::string& name : {split(launcher.text("ssh"), '@').back(), launcher.text("host")})
        aliases.addHost(name);
    const std::string nodes = launcher.text("nodes");
    for (const std::string& node : nodes.find('[') == std::string::npos ? split(nodes, ',') : std::vector{nodes})
        aliases.addHost(split(node, ':').front());
}

void maskSchedule(schedule::Inquiry& inquiry, Aliases& aliases)
{
    for (auto& machine : inquiry.machines) {
        if (!machine)
            continue;
        schedule::Profile profile = *machine;
        // A measured profile is named after its host, and says so in its sources.
        static const QRegularExpression calibrated("Calibrated on (\\S+)");
        for (const auto& source : profile.sources)
            aliases.addHost(calibrated.match(qt(source)).captured(1).toStdString());
        aliases.apply(profile.name);
        for (auto& source : profile.sources)
            aliases.apply(source);
        machine = std::make_shared<const schedule::Profile>(std::move(profile));
    }
    if (inquiry.measured) {
        schedule::Measured measured = *inquiry.measured;
        for (auto& warning : measured.warnings)
            aliases.apply(warning);
        inquiry.measured = std::make_shared<const schedule::Measured>(std::move(measured));
    }
    if (!inquiry.shown)
        return;
    schedule::Schedule shown = *inquiry.shown;
    aliases.applyToFile(shown.source);
    for (auto& warning : shown.warnings)
        aliases.apply(warning);
    for (schedule::Body& body : shown.bodies) {
        aliases.apply(body.name);
        aliases.apply(body.workload);
    }
    aliases.apply(inquiry.filter);
    inquiry.opened = inquiry.shown = std::make_shared<const schedule::Schedule>(std::move(shown));
}

} // namespace

Subject masked(Subject subject)
{
    Aliases aliases;
    std::vector<Run> runs;
    for (const Entry& entry : subject.workspace.entries)
        for (const Launch& launch : runs.emplace_back(entry.loaded->run).launches)
            learnPlaces(aliases, launch);
    for (Run& run : runs) {
        for (const PairMap& map : run.pairMaps)
            for (const std::string& name : map.ofNodes ? map.names : std::vector<std::string>())
                aliases.addHost(name);
        aliases.learnFrom(run.source);
        forEachText(run, [&](const std::string& text) { aliases.learnFrom(text); });
    }
    for (const Entry& entry : subject.workspace.entries)
        aliases.learnFrom(entry.note);
    aliases.addHost(QSysInfo::machineHostName().toStdString());
    aliases.addUser(qEnvironmentVariable("USER").toStdString());
    maskSchedule(subject.schedule, aliases);

    aliases.apply(subject.title);
    for (std::size_t index = 0; index < runs.size(); ++index) {
        Entry& entry = subject.workspace.entries[index];
        aliases.hideFolder(entry.title, runs[index].source);
        aliases.hideSource(runs[index].source);
        forEachText(runs[index], [&](std::string& text) { aliases.apply(text); });
        entry.loaded = load(std::move(runs[index]));
        for (std::string* text : {&entry.title, &entry.note, &entry.group})
            aliases.apply(*text);
        for (SeriesState& state : entry.series)
            aliases.apply(state.name);
    }
    return subject;
}

} // namespace mpilens
