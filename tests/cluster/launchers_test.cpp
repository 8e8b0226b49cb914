// The commands and batch scripts for each launcher and library. Nothing is started.
#include "core/base/text.h"
#include "core/launch/failure.h"
#include "core/launch/launchcheck.h"
#include "core/launch/mpirun.h"
#include "core/launch/slurm/batch.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace mpilens::test
{
namespace
{

using testing::HasSubstr;
using testing::Not;
using enum LauncherKind;
using OptionValues = std::map<std::string, Words>;

SiteFacts siteWith(LauncherKind kind, const std::string& mpi = {})
{
    return {.launcherKind = kind,
            .launcher = "L",
            .mpi = {mpi},
            .program = "E",
            .cores = 8,
            .sockets = 2,
            .slurm = {.pmiTypes = {"cray_shasta", "pmi2", "pmix"}, .pmi2Library = "/lib/libpmi2.so"}};
}

std::string commandFor(const SiteFacts& facts, const OptionValues& options, const char* benchmark = "ring")
{
    return shellCommand(launchCommand(launchesOf(place({benchmark, {options}}).plan).front(), facts));
}

std::string commandFor(LauncherKind kind, const OptionValues& options, const char* benchmark = "ring")
{
    return commandFor(siteWith(kind), options, benchmark);
}

std::string scriptFor(OptionValues options, int nodeCpus = 0)
{
    options["slurm"] = {"true"};
    return batchScript(place({"pingpong", {options}}),
                       {.launcher = "L", .program = "E", .submits = true, .slurm = {.nodeCpus = nodeCpus}});
}

TEST(Launchers, EachGetsItsOwnFlagsWithMappingAndBindingStated)
{
    const OptionValues spread = {{"nodes", {"a,b"}}, {"ranks-per-node", {"2"}}};
    EXPECT_EQ(commandFor(OpenMpi4, spread),
              "L -np 4 --host a:2,b:2 --mca oob_tcp_keepalive_time 10 --mca oob_tcp_keepalive_intvl 5 --mca "
              "oob_tcp_keepalive_probes 3 --map-by node --bind-to core E ring");
    EXPECT_EQ(commandFor(Mpich, spread), "L -n 4 -hosts a,b -ppn 1 -bind-to core -map-by core E ring");
    EXPECT_EQ(commandFor(IntelMpi, spread), "L -n 4 -hosts a,b -ppn 1 -genv I_MPI_PIN on -genv I_MPI_PIN_DOMAIN core "
                                            "-genv I_MPI_PIN_ORDER compact E ring");
    EXPECT_EQ(commandFor(IntelMpi, {{"bind-to", {"none"}}}), "L -n 2 -genv I_MPI_PIN off E ring");
    EXPECT_EQ(commandFor(Srun, spread),
              "L --mpi=pmix --ntasks=4 --kill-on-bad-exit=1 --cpu-bind=cores "
              "--distribution=cyclic:block --nodes=2 --nodelist=a,b --ntasks-per-node=2 E ring");
    const OptionValues crowded = {{"map-by", {"socket"}}, {"oversubscribe", {"true"}}};
    EXPECT_EQ(commandFor(OpenMpi4, crowded),
              "L -np 2 --oversubscribe --map-by socket --bind-to core:overload-allowed E ring");
    EXPECT_EQ(commandFor(OpenMpi5, crowded),
              "L -np 2 --map-by package:OVERSUBSCRIBE --bind-to core:overload-allowed E ring");
    EXPECT_THAT(commandFor(OpenMpi5, {{"placement", {"other-socket"}}}), HasSubstr("--map-by ppr:1:package"));
    EXPECT_THROW(commandFor(Srun, {{"nodes", {"a:3,b:1"}}, {"ranks", {"4"}}}), InputError);
    EXPECT_THAT(commandFor(Srun, {{"nodes", {"a:4,b:4"}}, {"ranks", {"4"}}}), HasSubstr("--ntasks-per-node=2"));
    EXPECT_THROW(commandFor(Mpich, {{"mca", {"btl=tcp"}}}), InputError);
    EXPECT_THROW(commandFor(siteWith(Srun, "Intel(R) MPI Library 2021.17"), {{"mca", {"btl=tcp"}}}), InputError);
    EXPECT_THAT(commandFor(OpenMpi4, {{"program", {"IMB-MPI1"}}, {"sizes", {"4:1KiB"}}}, "allreduce"),
                HasSubstr("E Allreduce -npmin 2 -msglog 2:10"));
}

TEST(Launchers, OpenMpi5MapsAtLeastAsWidelyAsItBinds)
{
    EXPECT_THAT(commandFor(OpenMpi5, {{"bind-to", {"socket"}}}), HasSubstr("--map-by package --bind-to package"));
    EXPECT_THAT(commandFor(OpenMpi5, {{"bind-to", {"l2cache"}}}), HasSubstr("--map-by l2cache --bind-to l2cache"));
    EXPECT_THAT(commandFor(OpenMpi5, {{"map-by", {"hwthread"}}}), HasSubstr("--map-by hwthread --bind-to hwthread"));
    EXPECT_THAT(commandFor(OpenMpi5, {{"bind-to", {"socket"}}, {"placement", {"same-socket"}}}),
                HasSubstr("--map-by ppr:2:package"));
    EXPECT_THAT(commandFor(OpenMpi5, {{"bind-to", {"numa"}}, {"nodes", {"a,b"}}}), HasSubstr("--map-by node"));
    EXPECT_THROW(commandFor(OpenMpi5, {{"bind-to", {"socket"}}, {"map-by", {"core"}}}), InputError);
}

TEST(Launchers, SrunsPmiTypeIsTheUsersOrTheSitesOrElseSuitsTheLibrary)
{
    EXPECT_THAT(commandFor(siteWith(Srun, "Open MPI 4.1.4"), {}), HasSubstr("L --mpi=pmix "));
    EXPECT_THAT(commandFor(siteWith(Srun, "MPICH 4.3.2"), {}), HasSubstr("L --mpi=pmi2 "));
    EXPECT_THAT(commandFor(siteWith(Srun, "Cray MPICH 8.1.28"), {}), HasSubstr("L --mpi=cray_shasta "));
    EXPECT_THAT(commandFor(siteWith(Srun, "Intel(R) MPI Library 2021.17"), {}),
                testing::AllOf(HasSubstr("--mpi=pmi2 "), HasSubstr("env I_MPI_PMI_LIBRARY=/lib/libpmi2.so E")));
    SiteFacts chosen = siteWith(Srun, "Open MPI 4.1.4");
    chosen.slurm.pmiDefault = "pmi2";
    SiteFacts version5 = chosen;
    version5.mpi.name = "Open MPI 5.0.11";
    EXPECT_THAT(commandFor(version5, {}), HasSubstr("--mpi=pmix "));
    EXPECT_THAT(commandFor(chosen, {}), Not(HasSubstr("--mpi")));
    EXPECT_THAT(commandFor(chosen, {{"pmi", {"pmix_v4"}}}), HasSubstr("--mpi=pmix_v4 "));
    EXPECT_THROW(commandFor(OpenMpi4, {{"pmi", {"pmix"}}}), InputError);
}

TEST(Launchers, RanksSpreadOverAnAllocationAndRanksPerNodeIsKept)
{
    for (const auto& [kind, spread, packed] : {std::tuple{OpenMpi4, "--map-by node", "ppr:4:node"},
                                               {Mpich, "-ppn 1", "-ppn 4"},
                                               {IntelMpi, "-ppn 1", "-ppn 4"},
                                               {Srun, "--distribution=cyclic", "--nodes=1"}}) {
        SiteFacts facts = siteWith(kind);
        facts.inAllocation = true;
        facts.allocatedNodes = 2;
        EXPECT_THAT(commandFor(facts, {}), HasSubstr(spread));
        EXPECT_THAT(commandFor(facts, {{"ranks", {"4"}}, {"ranks-per-node", {"4"}}}), HasSubstr(packed));
    }
    EXPECT_THAT(commandFor(Mpich, {{"nodes", {"a,b"}}, {"ranks", {"4"}}, {"ranks-per-node", {"4"}}}),
                HasSubstr("-hosts a -ppn"));
}

TEST(Launchers, TheSitesFlagsStaySingleWordsInTheirPlaces)
{
    const OptionValues options = {{"env", {"A=b c", "KEPT"}},
                                  {"launcher-arg", {"--bind-to", "none"}},
                                  {"wrapper", {"apptainer exec 'my image.sif'"}}};
    EXPECT_EQ(commandFor(OpenMpi4, options), "L -np 2 --map-by core -x KEPT --bind-to none env 'A=b c' "
                                             "MPILENS_RECORD=A,KEPT apptainer exec 'my image.sif' E ring");
    EXPECT_THAT(commandFor(IntelMpi, {{"env", {"I_MPI_PIN_DOMAIN=omp"}}}),
                HasSubstr("L -n 2 -genv I_MPI_PIN_DOMAIN omp env"));
    EXPECT_THAT(
        commandFor(Mpich, {{"program", {"osu_latency"}}, {"sizes", {"1:8"}}, {"program-arg", {"D", "D"}}}, "pingpong"),
        testing::EndsWith(" E -m 1:8 D D"));
    EXPECT_THAT(commandFor(Mpich, {{"program", {"IMB-NBC"}}, {"program-arg", {"Ibcast"}}}),
                testing::EndsWith(" E -npmin 2 Ibcast"));
    EXPECT_THROW(commandFor(OpenMpi4, {{"nodes", {"a,b"}}, {"mca", {"btl_tcp_if_include=$(x)"}}}), InputError);
}

TEST(Launchers, AParameterGetsThoseWithoutWhichItDoesNothing)
{
    EXPECT_THAT(commandFor(OpenMpi4, {{"mca", {"btl=self,tcp"}}}), HasSubstr("--mca pml ob1"));
    EXPECT_THAT(commandFor(OpenMpi4, {{"mca", {"btl=^openib"}}}), Not(HasSubstr("pml")));
    EXPECT_THAT(commandFor(OpenMpi4, {{"env", {"OMPI_MCA_btl"}}}), Not(HasSubstr("pml")));
    EXPECT_THAT(commandFor(OpenMpi4, {{"env", {"A"}}, {"mca", {"mca_base_env_list=B=1"}}}),
                HasSubstr("list 'B=1;A' env"));
    EXPECT_THAT(commandFor(Srun, {{"mca", {"coll_tuned_bcast_algorithm=3"}}}),
                HasSubstr("OMPI_MCA_coll_tuned_use_dynamic_rules=1"));
    EXPECT_THROW(commandFor(OpenMpi4, {{"mca", {"coll_tuned_bcast_algorithm=3", "coll_tuned_use_dynamic_rules=0"}}}),
                 InputError);
    EXPECT_THROW(commandFor(OpenMpi4, {{"mca", {"coll_tuned_bcast_algorithm_segmentsize=8192"}}}), InputError);
}

TEST(Launchers, ABatchJobReservesOnlyTheNodesThatItsPlacementsUse)
{
    const auto placed = [](const char* nodes, const char* placement) {
        return scriptFor({{"nodes", {nodes}}, {"placement", {placement}}});
    };
    EXPECT_THAT(placed("4", "same-socket"), HasSubstr("--ntasks=2\n#SBATCH --nodes=1\n"));
    EXPECT_THAT(
        placed("a:8,b,c", "same-socket,other-node"),
        HasSubstr("--nodes=2\n#SBATCH --nodelist=a,b\n#SBATCH --ntasks-per-node=2\n#SBATCH --ntasks-per-core=1"));
}

TEST(Launchers, ABatchJobIsOvercommittedOnlyIfItsRanksDoNotFit)
{
    EXPECT_THAT(scriptFor({{"oversubscribe", {"true"}}}, 8), Not(HasSubstr("--overcommit")));
    EXPECT_THAT(scriptFor({{"oversubscribe", {"true"}}, {"ranks", {"9"}}}, 8),
                testing::AllOf(HasSubstr("#SBATCH --exclusive\n#SBATCH --overcommit"),
                               HasSubstr("--bind-to none --mca mpi_yield_when_idle 1")));
}

TEST(NodeLists, RangesExpandAsSlurmsDo)
{
    const auto expanded = [](const std::string& list) { return nodesOf({{{"nodes", {list}}}}).withSlots(); };
    EXPECT_EQ(expanded("n[01-03,7],gpu[9-10]:4,x"), "n01,n02,n03,n7,gpu9:4,gpu10:4,x");
    EXPECT_EQ(expanded("r[1-2]n[08-09].ib"), "r1n08.ib,r1n09.ib,r2n08.ib,r2n09.ib");
    EXPECT_EQ(nodesInHostfile(Sandbox().write("hosts", "n[1-2] slots=2\nn2\n")).withSlots(), "n1:2,n2:3");
    EXPECT_TRUE(rc::check([&] {
        const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("n019[]-,:")));
        std::string once;
        if (problemOf([&] { once = expanded("a" + text); }).empty())
            RC_ASSERT(once.find('[') == std::string::npos && expanded(once) == once);
    }));
}

TEST(LaunchCheck, AnotherLibraryThanTheSitesIsToldByItsKindOrItsFolder)
{
    const Environment system{.mpi = "Open MPI v4.1.4, package: Debian", .library = "/usr/lib/libmpi.so.40.30.4"};
    EXPECT_EQ((SiteMpi{"Open MPI 4.1.4", {"/usr/lib"}}.mismatchWith(system)), "");
    EXPECT_EQ(SiteMpi().mismatchWith(system), "");
    EXPECT_THAT((SiteMpi{"Open MPI 4.1.4", {"/usr/lib64", "/sw/ompi/lib"}}.mismatchWith(system)),
                HasSubstr("/usr/lib/"));
    EXPECT_THAT((SiteMpi{"MPICH 4.0.2", {"/usr/lib"}}.mismatchWith(system)), HasSubstr("loads Open MPI v4.1.4"));
    EXPECT_THAT(SiteMpi{"Cray MPICH 8.1"}.mismatchWith({.mpi = "MPICH Version:\t4.0.2"}),
                HasSubstr("loads MPICH 4.0.2"));
    EXPECT_EQ(SiteMpi{"Cray MPICH 8.1"}.mismatchWith({.mpi = "MPI VERSION    : CRAY MPICH version 8.1.28.29"}), "");
}

TEST(LaunchCheck, APlacementIsHeldAgainstTheRanksSockets)
{
    const auto problem = [](const char* placement, int first, int second) {
        const Launch started{
            .environment = {.hosts = {{"a"}},
                            .ranks = {{.domains = {{"socket", first}}}, {.domains = {{"socket", second}}}}}};
        const auto failure = checkLaunch({"pingpong", 2, {{{"placement", {placement}}}}}, started, {}, {}).failure;
        return failure ? failure->message : "";
    };
    EXPECT_EQ(problem("same-socket", 0, 0), "");
    EXPECT_EQ(problem("other-socket", 0, 32), "");
    EXPECT_THAT(problem("same-socket", 0, 32), HasSubstr("two sockets"));
    EXPECT_THAT(problem("other-socket", 0, 0), HasSubstr("one socket"));
    EXPECT_THAT(problem("same-socket", -1, -1), HasSubstr("several sockets"));
}

TEST(LaunchCheck, EachLaunchersWordsForADeadNodeGiveItsName)
{
    for (const char* line :
         {"ssh: connect to host n7 port 22: No route to host", "  Remote daemon: [[3,0],1] on node n7",
          "[mpiexec@a] Error: Downstream from host n7 exited abnormally", "srun: error: Node failure on n7"})
        EXPECT_THAT(explainFailure(Words{"other", line}, 1), HasSubstr("the node n7 does not answer"));
}

} // namespace
} // namespace mpilens::test
