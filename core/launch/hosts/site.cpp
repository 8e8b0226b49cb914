#include "core/launch/hosts/site.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

#include <sys/stat.h>
#include <unistd.h>

namespace mpilens
{
namespace
{

/// Anyone who can open a shared connection's socket is logged in, so the folder must be private.
std::string socketFolder()
{
    // A socket's path holds 107 bytes. Its name takes 45, and ssh adds 17 while it creates the socket.
    constexpr std::size_t longest = 45;
    std::string folder = fmt::format("{}/mpilens-{}", QDir::tempPath().toStdString(), geteuid());
    if (folder.size() > longest || folder.find_first_of("%$\"\\") != std::string::npos)
        folder = fmt::format("/tmp/mpilens-{}", geteuid());
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status{};
    if (lstat(folder.c_str(), &status) != 0 || status.st_mode != (S_IFDIR | S_IRWXU) || status.st_uid != geteuid())
        throw RunError("{} must be a folder that only you can open. Remove it, or set TMPDIR.", folder);
    return folder;
}

/// Options given here override the user's configuration, so only those that a run depends on are set.
std::vector<std::string> sshProgram(const Site& site, std::initializer_list<const char*> own,
                                    const std::string& command)
{
    requireDestination(site.destination);
    // %C does not tell apart two aliases that reach hosts of one name through different jump hosts.
    std::vector<std::string> words = {
        "ssh", "-T", "-o", fmt::format("ControlPath=\"{}/{:04x}%C\"", socketFolder(), qChecksum(site.destination))};
    for (const auto& options : {own, {"RemoteCommand=none", "ClearAllForwardings=yes"}})
        for (const char* option : options)
            words.insert(words.end(), {"-o", option});
    words.insert(words.end(), {"--", site.destination, command});
    return words;
}

} // namespace

std::string shellWord(const std::string& text)
{
    return shellCommand({&text, 1});
}

std::string shellPath(const std::string& path)
{
    if (path == "~")
        return path;
    return path.starts_with("~/") ? "~/" + shellWord(path.substr(2)) : shellWord(path);
}

void requireDestination(const std::string& destination)
{
    // ssh pastes the name into a ProxyCommand unquoted, so nothing that a shell would act on may pass.
    static const QRegularExpression form(R"(\A(ssh://)?(\w[\w.@+-]*@)?[\w\[:][\w.:\]-]*\z)");
    if (!form.match(QString::fromStdString(destination)).hasMatch())
        throw InputError("--ssh: '{}' is not a destination. Give HOST, USER@HOST, or an alias from ~/.ssh/config.",
                         destination);
}

std::string setupLines(const Site& site)
{
    if (site.setup.empty())
        return "";
    // A command that fails inside a sourced file is ignored.
    return fmt::format(R"(mpilens_depth=${{#BASH_SOURCE[@]}}
trap '[ ${{#BASH_SOURCE[@]}} -gt $mpilens_depth ] || {{ echo "the set-up line failed: $BASH_COMMAND"; exit {}; }} >&2' ERR
eval {} >&2
trap - ERR
)",
                       setupFailed, shellWord(site.setup + "\n:"));
}

std::string shellInput(const Site& site, const std::string& script)
{
    std::string text = fmt::format("printf '\\n{0}\\n'; printf '\\n{0}\\n' >&2\n", beginMarker);
    if (!site.destination.empty())
        text += "cd\n";
    if (!site.directory.empty())
        text += fmt::format("{{ mkdir -p -- {0} && CDPATH= cd -- {0}; }} >&2 || exit {1}\n", shellPath(site.directory),
                            setupFailed);
    if (!site.setup.empty())
        text += R"(while IFS= read -r -d '' mpilens_one; do mpilens_before+=("$mpilens_one"); done < <(env -0))"
                "\n";
    return text + setupLines(site) + script + '\0';
}

std::vector<std::string> shellProgram(const Site& site)
{
    // The login shell there, which may be tcsh, parses only this fixed line. The script comes on standard input.
    std::vector<std::string> bash = {
        "bash", "-c",
        fmt::format(R"(IFS= read -r -d "" s && exec bash {}-c "$s" 3<&0 </dev/null)", site.logsIn() ? "-l " : "")};
    if (site.destination.empty())
        return bash;
    return sshProgram(
        site,
        {"ControlMaster=no", "BatchMode=yes", "ConnectTimeout=30", "ServerAliveInterval=5", "ServerAliveCountMax=3"},
        shellCommand(bash));
}

std::vector<std::string> loginProgram(const Site& site)
{
    // ConnectTimeout would run on while the user answers a jump host's prompt. ServerAlive also bounds how long the
    // server may wait for a login to be approved on a phone.
    return sshProgram(
        site, {"ControlMaster=auto", "ControlPersist=600", "ServerAliveInterval=5", "ServerAliveCountMax=9"}, "true");
}

std::string killIfLingering()
{
    // More than the 5 s in which a second signal would make mpirun skip its clean-up. Its children go too, since a
    // site's own program does not die with its parent as the engine does.
    return "for _ in $(seq 30); do kill -0 $job || exit; sleep 0.2; done; "
           "kill -KILL $(cat /proc/$job/task/*/children) $job";
}

std::string supervised(const std::string& command, bool warnsRanks)
{
    return fmt::format(R"({} 3<&- &
job=$!
{{ while read -r -t {} -u 3 _; do :; done; {}kill -TERM $job; {}; }} >/dev/null 2>&1 &
watch=$!
wait $job
status=$?
kill $watch 2>/dev/null
exit $((status == {} ? 1 : status))
)",
                       command, silenceSeconds, warnsRanks ? "kill -USR2 $job; sleep 2; " : "", killIfLingering(),
                       sshFailed);
}

} // namespace mpilens
