// Saved hosts and jobs, and what is refused before anything connects.
#include "core/base/text.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/slurm/submittedjob.h"
#include "tests/cluster/cluster.h"
#include "tests/support/needs.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;

TEST(Hosts, EachDestinationHasAConnectionOfItsOwnWhoseSocketFits)
{
    needPrograms({"ssh"});
    const Sandbox sandbox;
    const std::string config = sandbox.write("config", "Host a b\nHostName login\n");
    const std::string deep = sandbox.path(std::string(80, 'x'));
    std::filesystem::create_directory(deep);
    const auto socketOf = [&](const char* alias) {
        qputenv("TMPDIR", deep.c_str());
        Words command = loginProgram({alias});
        qunsetenv("TMPDIR");
        command.insert(command.begin() + 1, {"-G", "-F", config}); // Prints the settings, and does not connect.
        const std::string settings = sandbox.run(command).out;
        return split(settings.substr(settings.find("controlpath ") + std::size("controlpath")), '\n').front();
    };
    EXPECT_NE(socketOf("a"), socketOf("b"));
    EXPECT_LE(socketOf("a").size(), 90U);
}

TEST(Hosts, RefusesWhatCouldBeTakenForAnOptionOrACommand)
{
    const Sandbox sandbox;
    sandbox.write("hosts", "a\n$(b) slots=2\n");
    const std::vector<std::pair<Words, const char*>> cases = {
        {{"--ssh=-oProxyCommand=x"}, "not a destination"},
        {{"--ssh=a b"}, "not a destination"},
        {{"--ssh=$(x)"}, "not a destination"},
        {{"--ssh=me@-x"}, "not a destination"},
        {{"--ssh=a\n"}, "not a destination"},
        {{"--nodes=a,-b"}, "not a host name"},
        {{"--nodes=a,'b'"}, "not a host name"},
        {{"--slurm", "--nodes=a,a"}, "repeated"},
        {{"--nodes=4"}, "with --slurm a count"},
        {{"--hostfile=hosts"}, "hosts: line 2"},
        {{"--slurm", "--partition=a\n#SBATCH --x"}, "not a valid Slurm name"},
        {{"--slurm", "--account=-x"}, "not a valid Slurm name"},
        {{"--slurm", "--time=$(x)"}, "not a time limit"},
        {{"--time=5"}, "only with --slurm"},
        {{"--detach"}, "Add --slurm"},
        {{"--mpirun=-x"}, "not a program"},
        {{"--host=nobody"}, "no saved host"},
        {{"--placement=other-node"}, "needs two nodes"},
        {{"--nodes=a,b", "--ranks-per-node=1", "-n3"}, "do not fit"},
        {{"--nodes=n[4-1]"}, "rising range"},
        {{"--nodes=n[1-2"}, "not a host name"},
        {{"--nodes=n[1-999999999]"}, "more than 5000 nodes"},
        {{"--sbatch-arg=--qos=a"}, "only with --slurm"},
        {{"--slurm", "--sbatch-arg=--qos=a\n#SBATCH --x"}, "not one option of sbatch"},
        {{"--slurm", "--sbatch-arg=debug"}, "not one option of sbatch"},
        {{"--slurm", "--sbatch-arg=--ou=x"}, "could not follow"},
        {{"--env=A B=1"}, "not NAME=VALUE"},
        {{"--env=-i"}, "not NAME=VALUE"},
        {{"--env=A=1", "--sweep-env=A=2,3"}, "set twice"},
        {{"--env=OMPI_MCA_btl=self", "--sweep-mca=btl=a;b"}, "set twice"},
        {{"--sweep-env=MY_TOKEN=a,b"}, "looks like a secret"},
        {{"--wrapper=A=1 numactl"}, "does not begin with a program"},
        {{"--wrapper=numactl : other"}, "a colon alone"},
        {{"--program-arg=x"}, "only with --program"},
        {{"--program=osu_bw"}, "does not measure pingpong"},
        {{"--program=osu_latency", "--budget=1"}, "does not take it"}};
    for (auto [command, message] : cases) {
        command.insert(command.begin(), {"run", "pingpong"});
        const Outcome outcome = sandbox.mpilens(command);
        EXPECT_EQ(outcome.status, 2) << command.back();
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST(Hosts, HostsAreReadInTheFirstFormatAddedAndRemoved)
{
    const Sandbox sandbox;
    sandbox.write("config/mpilens/hosts.json", readFile(fixture("cluster/hosts-v1.json")));
    const std::string listed = "  big iron  --ssh me@login --slurm --partition short --directory '~/scratch' "
                               "--setup 'module load gcc' --setup 'module load openmpi'\n";
    EXPECT_EQ(sandbox.mpilens(words("host add lab --ssh lab")).status, 0);
    EXPECT_THAT(sandbox.mpilens(words("host add lab --ssh other")).err, HasSubstr("--replace"));
    EXPECT_EQ(sandbox.mpilens(words("host list")).out, listed + "  lab       --ssh lab\n");
    EXPECT_EQ(sandbox.mpilens(words("host remove lab")).status, 0);
    EXPECT_EQ(sandbox.mpilens(words("host list")).out, listed);
}

TEST(Hosts, ADamagedOrNewerHostsFileIsLeftAsItIs)
{
    const Sandbox sandbox;
    for (const auto& [text, message] :
         {std::pair{R"({"version": 2})", "newer mpilens"}, {R"({"hosts": [)", "damaged"}}) {
        const auto path = sandbox.write("config/mpilens/hosts.json", text);
        EXPECT_THAT(sandbox.mpilens(words("host add lab --ssh lab")).err, HasSubstr(message));
        EXPECT_EQ(readFile(path), text);
    }
}

TEST(Hosts, AHostsFileThatWasEditedByHandOpens)
{
    const Sandbox sandbox;
    sandbox.write("config/mpilens/hosts.json",
                  R"({"version": 1.0, "hosts": [{"name": "a", "setup": null, "options": {"ssh": "b", "time": [5]}}]})");
    EXPECT_EQ(sandbox.mpilens(words("host list")).out, "  a  --ssh b --time 5\n");
}

TEST(Hosts, ASavedJobReadsBackWhole)
{
    const Plan plan{"ring", {{{"mca", {"a=1", "b=\"é\""}}}}};
    const SubmittedJob saved{.batch = {"7", "east", "/out"},
                             .submitted = "2026-01-02T03:04:05Z",
                             .site = {"login", "module load a\nmodule load b", "~/w"},
                             .work = {{{plan, "/a"}, {{"ring"}, "/b"}}, AbDesign{{0.025}, 20.5, 2}},
                             .seed = "ff",
                             .placed = {plan, plan},
                             .commands = {"one", "two"}};
    saveSubmittedJob(saved);
    std::vector<std::string> problems;
    const SubmittedJob read = savedSubmittedJobs(problems).at(0);
    const auto fieldsOf = [](const SubmittedJob& job) {
        return std::tie(job.batch.id, job.batch.cluster, job.batch.output, job.site, job.seed, job.commands,
                        job.work.jobs.at(0).plan.userOptions, job.work.jobs.at(1).plan.userOptions,
                        job.work.jobs.at(1).path, job.placed.at(1).userOptions, job.work.ab->compare.leastEffect,
                        job.work.ab->budgetSeconds, job.work.ab->leastPairs);
    };
    EXPECT_TRUE(fieldsOf(read) == fieldsOf(saved)) << readFile(saved.file());
}

TEST(Hosts, ASavedJobIsReadInTheFirstFormat)
{
    const Sandbox sandbox;
    sandbox.write("data/mpilens/jobs/2026-01-02T030405Z-41.json", readFile(fixture("cluster/job-v1.json")));
    EXPECT_EQ(sandbox.mpilens(words("attach --list")).out,
              "  41@login  2026-01-02T03:04:05Z  mpilens run ring --host big\n");
    EXPECT_EQ(sandbox.mpilens(words("attach --forget 41@login")).status, 0);
    EXPECT_EQ(sandbox.mpilens(words("attach --list")).out, "");
}

} // namespace
} // namespace mpilens::test
