// Runs the built programs as a user would, in a folder that is removed afterwards.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

class QTemporaryDir;

namespace mpilens::test
{

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

struct Outcome {
    int status = -1; ///< -1 if it crashed or did not end.
    std::string out;
    std::string err;
};

/// A temporary folder that is the working directory, and holds the user's data and settings, of what runs in it.
class Sandbox
{
public:
    Sandbox();
    ~Sandbox();

    std::string path(const std::string& name) const;
    /// Writes a file and returns its path.
    std::string write(const std::string& name, const std::string& text) const;

    /// Writes a shell script that can be run, and returns its path.
    std::string writeProgram(const std::string& name, const std::string& body) const;

    /// The variables that keep a program inside this folder, and away from any display.
    Variables variables() const;
    Outcome run(const Words& command, const Variables& extra = {}, const std::string& input = {}) const;
    Outcome mpilens(Words words, const Variables& extra = {}, const std::string& input = {}) const;

private:
    std::unique_ptr<QTemporaryDir> m_folder;
};

std::string readFile(const std::string& path);

/// The path of a file under tests/fixtures.
std::string fixture(const std::string& name);

} // namespace mpilens::test
