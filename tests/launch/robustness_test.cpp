// A full disk, several instances at once, and a locale with decimal commas.
#include "core/formats/open.h"
#include "tests/support/needs.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

/// Runs shell lines with the built programs on PATH, and $run set to an example.
test::Outcome shell(const test::Sandbox& sandbox, const std::string& lines, test::Words before = {},
                    const test::Variables& variables = {})
{
    const std::string start = "PATH=$0:$PATH run=$1; exec 2>&1\n";
    before.insert(before.end(),
                  {"bash", "-c", start + lines, MPILENS_BIN_DIR, test::fixture("runs/version-1.mpilens")});
    return sandbox.run(before, variables);
}

} // namespace

TEST(FullDisk, ARunOrASaveSaysSoAndHarmsNoFile)
{
    const test::Sandbox sandbox;
    const test::Words ownMounts = {"unshare", "--map-root-user", "--mount"};
    const std::string mount = "mkdir -p disk && mount -t tmpfs -o size=64k none disk && cd disk || exit\n";
    if (shell(sandbox, mount, ownMounts).status != 0)
        test::skipOutsideCi("needs the right to mount a file system");
    const auto out = shell(sandbox, mount + R"(
export XDG_CONFIG_HOME=$PWD
mpilens host add first --ssh first &>/dev/null
for name in old.mpilens old.csv old.png old.svg old.pdf; do echo precious >$name; done
state() { find . -type f -not -name filler | sort | xargs cksum; }
before=$(state)
cat /dev/zero >filler 2>/dev/null
endless="run pingpong --oversubscribe --sizes 0:1KiB:8 --rounds 1000000 --budget 200"
for command in "$endless -o old.mpilens" "$endless -o new.mpilens" "export $run -o old.csv" "export $run -o new.csv" \
    "plot $run -o old."{png,svg,pdf} "host add second --ssh second"; do
    said=$(mpilens $command 2>&1 >/dev/null)
    [[ $? == 1 && $said == *"cannot write"*"No space left"* && $said != *Saved* ]] || echo "$command: $said"
done
diff <(echo "$before") <(state) && echo unharmed)",
                           ownMounts)
                         .out;
    EXPECT_EQ(out, "unharmed\n");
}

TEST(TwoInstances, EachKeepsItsRunAndItsHost)
{
    const test::Sandbox sandbox;
    const auto hosts = shell(sandbox, R"(
for name in a b c d e f g h i j k l; do mpilens host add $name --ssh $name &>/dev/null & done; wait
mpilens host list | wc -l)");
    EXPECT_EQ(hosts.out, "12\n");

    // Two of Open MPI's launchers that start together race to make their common folder.
    const auto runs = shell(sandbox, R"(
for size in 8 64; do mkdir $size; TMPDIR=$PWD/$size mpilens run memcpy --sizes $size --rounds 3 & done; wait)");
    std::vector<Bytes> sizes;
    for (const auto& file : filesIn(sandbox.path("data/mpilens/runs"))) {
        const mpilens::Run run = openRun(file);
        EXPECT_EQ(run.ending(), Ending::Complete);
        sizes.push_back(run.series.at(0).points.at(0).bytes);
    }
    EXPECT_THAT(sizes, testing::UnorderedElementsAre(8, 64)) << runs.out;
}

TEST(Locale, DecimalCommasChangeNoResult)
{
    const test::Sandbox sandbox;
    const test::Variables german = {{"LOCPATH", sandbox.path("")}, {"LC_ALL", "de_DE.UTF-8"}};
    shell(sandbox, "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    if (shell(sandbox, "printf %.1f 1", {}, german).out != "1,0")
        test::skipOutsideCi("needs localedef and the source of the locale de_DE");

    // Qt adopts the user's locale for the C library, so these commands include some that start it.
    const std::string commands = R"(
printf 'size,time (us)\n8,0.25\n1024,1.5\n65536,20.125\n' >table.csv
mpilens show $run table.csv; mpilens fit table.csv --json; mpilens export $run table.csv --format json
mpilens plot $run table.csv -o figure.svg >/dev/null && cat figure.svg)";
    const test::Outcome plain = shell(sandbox, commands, {}, {{"LC_ALL", "C.UTF-8"}});
    EXPECT_THAT(plain.out, HasSubstr("</svg>"));
    EXPECT_EQ(shell(sandbox, commands, {}, german).out, plain.out);

    const auto measured =
        shell(sandbox, "mpilens run pingpong --oversubscribe --sizes 1.5KiB --rounds 3 --budget 20.5 -o run.mpilens",
              {}, german);
    EXPECT_EQ(measured.status, 0) << measured.out;
    const mpilens::Run run = openRun(sandbox.path("run.mpilens"));
    EXPECT_THAT(run.warnings, testing::IsEmpty());
    EXPECT_EQ(run.series.at(0).points.at(0).bytes, 1536);
    EXPECT_GT(run.series.at(0).points.at(0).samples.at(0).seconds, 0);
}

} // namespace mpilens
