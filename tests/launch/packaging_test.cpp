// What is installed beside the programs: completion, and the manual pages.
#include "tests/support/needs.h"
#include "tests/support/program.h"

#include <QFile>

#include <gmock/gmock.h>

namespace mpilens
{

TEST(Completion, OffersCommandsBenchmarksOptionsValuesAndFiles)
{
    // A conda environment keeps it beside its bin folder, as the system does.
    QString library;
    for (const QString& folder : (qEnvironmentVariable("PATH") + ":/usr/bin").split(':'))
        if (const QString path = folder + "/../share/bash-completion/bash_completion";
            library.isEmpty() && QFile::exists(path))
            library = path;
    if (library.isEmpty())
        test::skipOutsideCi("needs bash-completion, which is not installed");
    const test::Sandbox sandbox;
    sandbox.write("old.mpilens", "");
    const auto offers = [&](const std::string& typed) {
        const std::string script = R"sh(PATH=$0:$PATH; . "$3"; . "$1"
COMP_LINE=$2 COMP_POINT=${#2}; read -ra COMP_WORDS <<<"$2"; [[ $2 != *' ' ]] || COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _mpilens "${COMP_WORDS[0]}"; echo -n "${COMPREPLY[*]}")sh";
        const std::string completion = MPILENS_SOURCE_DIR "/packaging/completion.bash";
        return sandbox.run({"bash", "-c", script, MPILENS_BIN_DIR, completion, typed, library.toStdString()}).out;
    };
    EXPECT_EQ(offers("mpilens h"), "host history handout");
    EXPECT_EQ(offers("mpilens schedule pr"), "profile predict");
    EXPECT_EQ(offers("mpilens run pi"), "pingpong");
    EXPECT_EQ(offers("mpilens run stream --wi"), "--window");
    EXPECT_EQ(offers("mpilens run pingpong --mode blocking,ss"), "blocking,ssend");
    EXPECT_EQ(offers("mpilens fit --model o"), "ols");
    EXPECT_EQ(offers("mpilens plot --marker circle,sq"), "circle,square");
    EXPECT_EQ(offers("mpilens fit --json ol"), "old.mpilens");
    EXPECT_EQ(offers("mpilens plot -o ol"), "old.mpilens");
    EXPECT_EQ(offers("mpilens-engine redi"), "redistribute");
}

TEST(ManualPages, HoldEveryCommandWithItsOptionsAndEveryBenchmark)
{
    test::needPrograms({"groff"});
    const test::Sandbox sandbox;
    const auto page = [&](const std::string& program) {
        const test::Outcome typeset = sandbox.run({"sh", "-c", "zcat \"$0\" | groff -man -ww -Tascii -P-cbou",
                                                   MPILENS_BIN_DIR "/../packaging/" + program + ".1.gz"});
        EXPECT_EQ(typeset.err, "");
        return typeset.out;
    };
    const std::string manual = page("mpilens");
    for (const char* text : {"mpilens schedule replay", "mpilens host add", "mpilens report", "--mask", "-o, --output"})
        EXPECT_THAT(manual, testing::HasSubstr(text));
    EXPECT_THAT(page("mpilens-engine"), testing::HasSubstr("reduce-scatter"));
}

} // namespace mpilens
