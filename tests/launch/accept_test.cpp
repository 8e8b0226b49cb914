// mpilens accept with a real mpirun.
#include "core/formats/open.h"
#include "core/launch/hosts/sitefacts.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace mpilens::test
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

Outcome acceptHere(const Sandbox& sandbox, Words words)
{
    words.insert(words.begin(), "accept");
    if (localCores() < 2)
        words.emplace_back("--oversubscribe");
    return sandbox.mpilens(words);
}

} // namespace

TEST(AcceptCommand, TcpInPlaceOfSharedMemoryFailsAndTheReversePasses)
{
    const Sandbox sandbox;
    const Outcome tcp = acceptHere(sandbox, {"--benchmarks", "pingpong,barrier", "--sizes", "8,64",
                                             "--base=", "--new=--mca btl=self,tcp", "-o", "tcp.html"});
    EXPECT_EQ(tcp.status, 1) << tcp.err;
    EXPECT_THAT(tcp.out, AllOf(HasSubstr("FAIL       pingpong against the base"), HasSubstr("FAIL       barrier"),
                               HasSubstr("TCP over")));
    EXPECT_EQ(sandbox.mpilens({"accept", "tcp-runs/new", "--reference", "tcp-runs/base"}).status, 1);
    const Outcome reverse = sandbox.mpilens({"accept", "tcp-runs/base", "--reference", "tcp-runs/new"});
    EXPECT_EQ(reverse.status, 0) << reverse.out;
    const Outcome both = sandbox.mpilens({"accept", "tcp-runs", "--reference", "tcp-runs/new"});
    EXPECT_EQ(both.status, 1);
    EXPECT_THAT(both.out, HasSubstr("UNDECIDED"));
}

TEST(AcceptCommand, MeasuresWhatTheLimitsAndTheReferenceName)
{
    const Sandbox sandbox;
    const std::string limits = sandbox.write("a", "ring at 24 B: at most 1 s\n");
    const Outcome first = acceptHere(
        sandbox, {"--limits", limits, "--benchmarks", "ring", "--sizes", "8", "--launches", "1", "--runs", "first"});
    EXPECT_EQ(first.status, 0) << first.out << first.err;
    const Outcome second =
        acceptHere(sandbox, {"--reference", "first", "--launches", "1", "--runs", "second", "--limits",
                             sandbox.write("b", "ring at 40 B: at most 1 s\n"), "--benchmarks", "ring"});
    EXPECT_THAT(second.out, testing::Not(HasSubstr("Not judged")));
    EXPECT_THAT(transformed(openRun(sandbox.path("second/ring.mpilens")).series.at(0).points, &Point::bytes),
                testing::ElementsAre(8, 24, 40));
}

TEST(AcceptCommand, CorruptDataFailsHoweverFastItArrives)
{
    const Sandbox sandbox;
    const std::string engine = sandbox.writeProgram("engine", "LD_PRELOAD=" MPILENS_CORRUPT_LIBRARY
                                                              " exec " MPILENS_BIN_DIR "/mpilens-engine \"$@\"");
    const Outcome outcome =
        acceptHere(sandbox, {"--limits", sandbox.write("a", "pingpong at 1 KiB: at most 1 s"), "--benchmarks",
                             "pingpong", "--launches", "1", "--engine", engine, "--junit", "a.xml"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("FAIL       complete results"), HasSubstr("corrupt")));
    EXPECT_THAT(readFile(sandbox.path("a.xml")), HasSubstr("<failure"));
}

} // namespace mpilens::test
