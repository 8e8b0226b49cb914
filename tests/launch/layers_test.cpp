// The build's check of includes, with the rules that it made for the real targets.
#include "tests/support/program.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <regex>

namespace mpilens
{
namespace
{

/// Checks a file that has only this include, as if it were a source of the target.
test::Outcome checkInclude(const std::string& target, const std::string& file, const std::string& header)
{
    const test::Sandbox sandbox;
    const std::string rules = fmt::format(MPILENS_BIN_DIR "/../layers/{}.cmake", target);
    EXPECT_TRUE(std::filesystem::exists(rules + ".passed")) << "the build has checked " << target;
    sandbox.write("rules.cmake", fmt::format("include(\"{}\")\nset(root \"{}\")\nset(sources \"{}\")\n", rules,
                                             sandbox.path(""), sandbox.write(file, "#include " + header + '\n')));
    test::Outcome outcome = sandbox.run({"cmake", "-D", "rules=" + sandbox.path("rules.cmake"), "-P",
                                         std::string(MPILENS_SOURCE_DIR) + "/cmake/checkincludes.cmake"});
    outcome.err = std::regex_replace(outcome.err, std::regex("\\s+"), " "); // CMake wraps its messages.
    return outcome;
}

using IncludeCases = std::vector<std::array<std::string, 3>>;

} // namespace

TEST(Layers, AnIncludeAgainstThemFailsAndIsNamed)
{
    for (const auto& [target, file, header] :
         IncludeCases{{"mpilens_base", "core/base/a.h", R"("core/result/run.h")"},
                      {"mpilens_base", "core/base/a.h", "<core/result/run.h>"},
                      {"mpilens_base", "core/base/a.h", R"("../result/run.h")"},
                      {"mpilens_base", "core/base/a.h", R"("core/base/../result/run.h")"},
                      {"mpilens_engine", "core/engine/a.cpp", R"("core/schedule/schedule.h")"},
                      {"mpilens_engine", "core/engine/a.cpp", "<QString>"},
                      {"mpilens_launch", "core/launch/a.cpp", "<QWidget>"},
                      {"mpilens_launch", "core/launch/a.cpp", "<QtGui/QImage>"},
                      {"mpilens_plot", "ui/plot/a.cpp", R"("ui/parts/notice.h")"},
                      {"mpilens_ui", "ui/explore/a.cpp", "<QLineSeries>"},
                      {"mpilens_ui", "ui/parts/a.cpp", R"("ui/window/mainwindow.h")"}}) {
        const test::Outcome outcome = checkInclude(target, file, header);
        EXPECT_EQ(outcome.status, 1) << header;
        EXPECT_THAT(outcome.err, testing::HasSubstr(fmt::format("{} may not have #include {}", file, header)));
    }
    EXPECT_THAT(checkInclude("mpilens_ui", "ui/new/a.cpp", "<vector>").err, testing::HasSubstr("FOLDER_ORDER"));
}

TEST(Layers, AnIncludeAlongThemPasses)
{
    for (const auto& [target, file, header] :
         IncludeCases{{"mpilens_engine", "core/engine/a.cpp", R"("core/schedule/work/work.h")"},
                      {"mpilens_launch", "core/launch/a.cpp", "<QString>"},
                      {"mpilens_plot", "ui/plot/a.cpp", "<QLineSeries>"},
                      {"mpilens_ui", "ui/window/a.cpp", R"("ui/parts/notice.h")"}})
        EXPECT_EQ(checkInclude(target, file, header).status, 0) << header;
}

} // namespace mpilens
