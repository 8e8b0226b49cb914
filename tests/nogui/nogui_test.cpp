// mpilens as it is built for login nodes.
#include "tests/support/program.h"

#include <gmock/gmock.h>

#include <filesystem>

using namespace mpilens::test;
using namespace testing;

namespace
{

const std::string program = MPILENS_BIN_DIR "/mpilens-nogui";
const std::string example = MPILENS_SOURCE_DIR "/resources/examples/tcp.mpilens";
const std::string schedule = MPILENS_SOURCE_DIR "/resources/lessons/two-branches.kschedule";

Outcome runWithoutGui(const Sandbox& sandbox, Words words)
{
    words.insert(words.begin(), program);
    return sandbox.run(words);
}

TEST(WithoutGui, LinksNoGraphicsLibrary)
{
    const std::string libraries = Sandbox().run({"ldd", program}).out;
    EXPECT_THAT(libraries, HasSubstr("libQt6Core"));
    EXPECT_THAT(libraries, Not(ContainsRegex("libQt6(Gui|Widgets|Charts|Svg)|libX11|libxcb|libE?GL|libOpenGL")));
}

TEST(WithoutGui, PrintsWhatTheFullBuildPrints)
{
    const Sandbox sandbox;
    for (const Words& words : std::vector<Words>{{"list"},
                                                 {"show", example},
                                                 {"fit", example, "--json"},
                                                 {"diagnose", example},
                                                 {"export", example},
                                                 {"schedule", "show", schedule}}) {
        const Outcome outcome = runWithoutGui(sandbox, words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(outcome.out, sandbox.mpilens(words).out) << words.front();
    }
}

TEST(WithoutGui, Measures)
{
    const Sandbox sandbox;
    const Outcome outcome = runWithoutGui(sandbox, {"run", "pingpong", "--sizes", "8", "-o", "a.mpilens"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(readFile(sandbox.path("a.mpilens")), HasSubstr(R"("status":"complete")"));
}

TEST(WithoutGui, RefusesToDrawBeforeItMeasuresOrWrites)
{
    for (const Words& words : std::vector<Words>{{},
                                                 {example},
                                                 {"plot", example, "-o", "a.png"},
                                                 {"report", example, "-o", "a.html"},
                                                 {"survey"},
                                                 {"run", "pingpong", "--gui"},
                                                 {"run", "pingpong", "--plot", "a.png"},
                                                 {"schedule", "show", schedule, "--plot", "a.png"},
                                                 {"schedule", "replay", schedule, "--plot", "a.png"}}) {
        const Sandbox sandbox;
        const Outcome outcome = runWithoutGui(sandbox, words);
        EXPECT_EQ(outcome.status, 2) << PrintToString(words);
        EXPECT_THAT(outcome.err, HasSubstr("needs the full build"));
        EXPECT_EQ(outcome.out, "");
        for (const auto& file : std::filesystem::recursive_directory_iterator(sandbox.path("")))
            EXPECT_TRUE(file.is_directory()) << file;
    }
}

TEST(WithoutGui, HelpSaysWhatNeedsTheFullBuild)
{
    const Sandbox sandbox;
    for (const Words& words : std::vector<Words>{{"--help"},
                                                 {"plot", "--help"},
                                                 {"survey", "-h"},
                                                 {"run", "pingpong", "--help"},
                                                 {"schedule", "show", "--help"}}) {
        const Outcome outcome = runWithoutGui(sandbox, words);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out, ContainsRegex("full[[:space:]]+build")) << PrintToString(words);
        EXPECT_THAT(sandbox.mpilens(words).out, Not(HasSubstr("full build")));
    }
}

} // namespace
