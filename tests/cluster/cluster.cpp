#include "tests/cluster/cluster.h"

#include "tests/support/needs.h"
#include "tests/support/processes.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <span>

namespace mpilens::test
{
namespace
{

constexpr const char* clusterScript = MPILENS_SOURCE_DIR "/tests/cluster/cluster.sh";

void startIn(const Sandbox& sandbox, QProcess& process, const Words& command, Variables variables)
{
    variables.merge(sandbox.variables());
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : variables)
        environment.insert(name.c_str(), value.c_str());
    QStringList list;
    for (const auto& word : command)
        list << word.c_str();
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(sandbox.path("").c_str());
    process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    process.start(list.first(), list.mid(1));
    process.waitForStarted();
}

} // namespace

bool mayMakeNamespaces()
{
    return QProcess::execute("unshare", {"--net", "--mount", "true"}) == 0;
}

void needCluster()
{
    if (!mayMakeNamespaces())
        skipOutsideCi("needs root, to make network namespaces");
    needPrograms(
        {"ssh", "/usr/sbin/sshd", "slurmctld", "slurmd", "sbatch", "ip", "tc", "perl", "/usr/bin/tcsh", "xdotool"});
    // A login on a node gets the system's PATH, and so would start another MPI library's launcher, or none.
    needSystemMpi();
}

Words words(const std::string& line)
{
    Words all;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(line)))
        all.push_back(word.toStdString());
    return all;
}

bool waitForSamples(const std::string& path)
{
    return waitUntil([&] { return readFile(path).find(R"("mpilens":"samples")") != std::string::npos; });
}

BackgroundProgram::BackgroundProgram(const Sandbox& sandbox, const std::string& line, const Variables& extra)
{
    Words command = words(line);
    command.insert(command.begin(), MPILENS_BIN_DIR "/mpilens");
    startIn(sandbox, m_process, command, extra);
}

void BackgroundProgram::signal(int number) const
{
    if (m_process.processId() > 0)
        kill(static_cast<pid_t>(m_process.processId()), number);
}

int BackgroundProgram::child() const
{
    return std::stoi(readFile(fmt::format("/proc/{0}/task/{0}/children", m_process.processId())));
}

Outcome BackgroundProgram::finish()
{
    m_process.waitForFinished(120'000);
    const bool ended = m_process.state() == QProcess::NotRunning && m_process.exitStatus() == QProcess::NormalExit;
    return {ended ? m_process.exitCode() : -1, m_process.readAllStandardOutput().toStdString(),
            m_process.readAllStandardError().toStdString()};
}

Cluster::Cluster(const Sandbox& sandbox, const Options& options)
    : m_sandbox(sandbox), m_outside{open("/proc/thread-self/ns/mnt", O_RDONLY | O_CLOEXEC),
                                    open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC)}
{
    if (unshare(CLONE_NEWNS | CLONE_NEWNET) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make namespaces");
    Words up = {"up", options.loginShell};
    for (int node = 0; node < options.nodes; ++node)
        up.push_back(fmt::format("node-{:c}", 'a' + node));
    script(up);
    // The sockets of shared connections go there.
    qputenv("TMPDIR", sandbox.path("tmp").c_str());
    for (const auto& name : std::span(up).subspan(2)) {
        startIn(sandbox, m_nodes.emplace_back(), {"bash", clusterScript, "node", name, options.slurm ? "slurm" : "ssh"},
                {{"HOME", sandbox.path("home")}});
        if (!waitUntil(
                [&] { return readFile(sandbox.path(name + "-sshd.log")).find("listening") != std::string::npos; }))
            throw std::runtime_error("sshd did not start: " + m_nodes.back().readAllStandardError().toStdString());
    }
    if (options.slurm && !waitUntil([&] { return sandbox.run(words("sinfo -h -p main -o %D%t")).out == "2idle\n"; }))
        throw std::runtime_error("Slurm did not start: " + readFile(sandbox.path("slurmctld.log")));
}

Cluster::~Cluster()
{
    for (QProcess& node : m_nodes) {
        node.kill();
        node.waitForFinished();
    }
    qunsetenv("TMPDIR");
    unshare(CLONE_FS);
    for (const int space : m_outside) {
        setns(space, 0);
        close(space);
    }
}

void Cluster::script(Words arguments) const
{
    arguments.insert(arguments.begin(), {"bash", clusterScript});
    if (const Outcome outcome = m_sandbox.run(arguments); outcome.status != 0)
        throw std::runtime_error("cluster.sh failed: " + outcome.err);
}

void Cluster::throttle(const std::string& node, const std::string& rate) const
{
    script({"throttle", node, rate});
}

void Cluster::isolateLaptop() const
{
    script({"isolate"});
}

std::vector<int> Cluster::ranks() const
{
    std::vector<int> all;
    for (const QProcess& node : m_nodes)
        std::ranges::copy(ranksUnder(node.processId()), std::back_inserter(all));
    return all;
}

void Cluster::provideEngine() const
{
    m_sandbox.write("home/.profile", readFile(m_sandbox.path("home/.profile")) + "PATH='" MPILENS_BIN_DIR "':$PATH\n");
}

int Cluster::logins(const std::string& node) const
{
    return static_cast<int>(QString::fromStdString(readFile(m_sandbox.path(node + "-sshd.log"))).count("Accepted "));
}

} // namespace mpilens::test
