// A cluster of real servers for one test: nodes in network namespaces on a bridge, each with sshd, and Slurm if wanted.
// While it lives, this thread and its children are the "laptop" on that bridge, with no other network, and root's home
// is a folder of the sandbox, with noisy start-up files and keys for all nodes.
#pragma once

#include "tests/support/program.h"

#include <QProcess>

#include <gtest/gtest.h>

#include <deque>

#define NEEDS_NAMESPACES() mpilens::test::needCluster()

namespace mpilens::test
{

bool mayMakeNamespaces();

/// Skips the test, except in CI, without root or without a program that the clusters and their tests use.
void needCluster();

/// Splits the line at blanks, except within double quotes.
Words words(const std::string& line);

/// Options for a short run, and for one that goes on until it is stopped. The nodes share this machine's few cores,
/// so ranks are unbound and yield.
inline const std::string sharing = " --bind-to none --oversubscribe --mca mpi_yield_when_idle=1 ";
inline const std::string brief = sharing + "--sizes 8,1KiB --rounds 3 ";
inline const std::string endless = sharing + "--sizes 8,1KiB --rounds 1000000 --goal 20ms --budget 250 ";

/// In bytes a second. Of each 1514-byte frame that Cluster::throttle counts, 1448 bytes are TCP's payload.
constexpr double payloadRate(double megabits)
{
    return megabits * 1e6 / 8 * 1448 / 1514;
}

/// mpilens in the background.
class BackgroundProgram
{
public:
    BackgroundProgram(const Sandbox& sandbox, const std::string& line, const Variables& extra = {});

    void signal(int number) const;
    /// Its child process.
    int child() const;
    Outcome finish();

private:
    QProcess m_process;
};

class Cluster
{
public:
    struct Options {
        int nodes = 2; ///< node-a, node-b...
        bool slurm = false;
        std::string loginShell = "/bin/bash";
    };

    /// Throws if it cannot be built.
    Cluster(const Sandbox& sandbox, const Options& options);
    ~Cluster();

    /// Limits the link in both directions, to a rate such as "400mbit".
    void throttle(const std::string& node, const std::string& rate) const;
    /// From now on the laptop's packets are dropped, without any error.
    void isolateLaptop() const;
    /// Ends every process of that node, as a power cut would.
    void killLastNode() { m_nodes.back().kill(); }
    /// The engine's processes on all nodes.
    std::vector<int> ranks() const;
    /// Puts the engine on the nodes' PATH.
    void provideEngine() const;
    /// How many logins a node has accepted.
    int logins(const std::string& node) const;

private:
    void script(Words arguments) const;

    const Sandbox& m_sandbox;
    std::array<int, 2> m_outside{}; ///< The namespaces to go back to.
    std::deque<QProcess> m_nodes;
};

/// Waits until the file has samples.
bool waitForSamples(const std::string& path);

} // namespace mpilens::test
