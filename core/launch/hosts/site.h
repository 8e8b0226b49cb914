// Where commands run, and the scripts that run there. All user text enters a script through shellWord().
#pragma once

#include <string>
#include <vector>

namespace mpilens
{

struct Site {
    std::string destination; ///< For ssh; empty for this machine.
    std::string setup;       ///< Shell lines such as "module load". They come only from the user's saved hosts.
    std::string directory;

    /// "this machine", or the destination.
    std::string name() const { return destination.empty() ? "this machine" : destination; }
    /// Whether commands need the login profile, which is what defines "module".
    bool logsIn() const { return !destination.empty() || !setup.empty(); }
    bool operator==(const Site&) const = default;
};

/// A script prints this line on both outputs first. What comes before is banners and start-up files.
constexpr std::string_view beginMarker = "mpilens-begin";
/// The exit status of ssh when the connection itself fails.
constexpr int sshFailed = 255;
/// The exit status of a script whose set-up failed.
constexpr int setupFailed = 97;
/// A supervised command is stopped when no heartbeat has arrived for this long.
constexpr int silenceSeconds = 20;

std::string shellWord(const std::string& text);
/// Like shellWord(), but a leading ~/ stands for the home folder at the site.
std::string shellPath(const std::string& path);

/// Throws InputError unless this can only be read as [USER@]HOST or an ssh:// address.
void requireDestination(const std::string& destination);

/// Lines that run the site's set-up, and exit with setupFailed at the first that fails.
std::string setupLines(const Site& site);

/// What to write to the standard input of shellProgram(). The script reads any further input from descriptor 3.
/// If there are set-up lines, the array mpilens_before has the environment from before them.
std::string shellInput(const Site& site, const std::string& script);
/// A command that starts bash at the site, to wait for its script. Over ssh it needs connectTo() first.
std::vector<std::string> shellProgram(const Site& site);
/// An ssh command that logs in, prompting if necessary, and leaves a shared connection open.
std::vector<std::string> loginProgram(const Site& site);

/// Shell commands that wait for the process $job, which has been asked to end, and kill it if it does not.
std::string killIfLingering();
/// A script that runs `command`, and stops it when descriptor 3 closes or falls silent. srun answers SIGTERM by
/// killing all of its step. With `warnsRanks`, SIGUSR2 comes first, which it passes on, so that the ranks can clear up.
std::string supervised(const std::string& command, bool warnsRanks = false);

} // namespace mpilens
