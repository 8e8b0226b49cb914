// Findings and texts that follow from a launch's recorded environment.
#include "core/analysis/diagnose.h"
#include "core/analysis/statistics.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

/// A ping-pong of 10 µs between two ranks, and the ids of its findings.
std::vector<std::string> findingsWith(Environment environment, const Settings& launcher = {})
{
    for (int rank = 0; rank < 2; ++rank)
        environment.ranks.push_back({rank % static_cast<int>(environment.hosts.size()), {rank}, {rank}});
    const mpilens::Run run{
        .series = {{.name = "pingpong",
                    .ranks = 2,
                    .traits = {.span = Span::OneWay, .pattern = Pattern::PingPong},
                    .points = {{8, {{10e-6}, {10e-6}}}}}},
        .launches = {{.launcher = launcher, .environment = environment, .ending = Ending::Complete}}};
    return transformed(diagnose(run), &Finding::id);
}

} // namespace

TEST(RecordedEnvironment, AnObservedRouteDecidesWhetherItWasTcp)
{
    using testing::Contains;
    using testing::Not;
    Environment environment{.hosts = {{"a", 8, 8}, {"b", 8, 8}}, .fabrics = {"mlx5_0 200 Gb/sec"}};
    EXPECT_THAT(findingsWith(environment), Contains("tcp-like"));
    environment.betweenNodes = {Route::Rdma};
    EXPECT_THAT(findingsWith(environment), Not(Contains("tcp-like")));
    environment.betweenNodes = {Route::Unknown};
    environment.fabrics = {"rdmap16s27 100 Gb/sec"};
    EXPECT_THAT(findingsWith(environment), Not(Contains("tcp-like"))) << "10 µs is good for EFA";
    environment.betweenNodes = {Route::Tcp, "eth0"};
    EXPECT_THAT(findingsWith(environment), Contains("tcp-like"));
}

TEST(RecordedEnvironment, OneNodeOfSeveralIsAFindingUnlessThatWasAskedFor)
{
    const Environment environment{.hosts = {{"a", 8, 8}}, .allocatedNodes = 2};
    EXPECT_THAT(findingsWith(environment), testing::Contains("single-node"));
    for (const auto& [option, value] : {std::pair{"placement", "same-socket"}, {"ranks-per-node", "2"}, {"nodes", "a"}})
        EXPECT_THAT(findingsWith(environment, {{{option, {value}}}}), testing::Not(testing::Contains("single-node")));
    EXPECT_THAT(findingsWith(environment, {{{"ranks-per-node", {"1"}}}}), testing::Contains("placement-ignored"));
}

TEST(RecordedEnvironment, AnEarlierFileWhoseBtlSettingMetUcxGetsAFinding)
{
    EXPECT_THAT(findingsWith({.hosts = {{"a", 8, 8}}, .transports = {"pml/ucx"}}, {{{"mca", {"btl=self,tcp"}}}}),
                testing::Contains("inert-setting"));
}

TEST(RecordedEnvironment, AListOfTransportsThatTheRouteContradictsIsInert)
{
    const auto isInert = [](const char* setting, Route::Transport transport) {
        const Environment environment{.hosts = {{"a", 8, 8}}, .withinNode = {transport}};
        return std::ranges::count(findingsWith(environment, {{{"env", {setting}}}}), "inert-setting") > 0;
    };
    EXPECT_TRUE(isInert("FI_PROVIDER=tcp", Route::SharedMemory));
    EXPECT_TRUE(isInert("UCX_TLS=rc,self", Route::Tcp));
    EXPECT_FALSE(isInert("UCX_TLS=sm,tcp", Route::SharedMemory));
    EXPECT_FALSE(isInert("FI_PROVIDER=tcp;ofi_rxm", Route::Tcp));
    EXPECT_FALSE(isInert("FI_PROVIDER=tcp", Route::Unknown));
}

TEST(RecordedEnvironment, EachLibraryHasAShortName)
{
    for (const auto& [version, name] : {std::pair{"Open MPI v4.1.4, package: Debian", "Open MPI v4.1.4"},
                                        {"MPICH Version:\t4.0.2", "MPICH 4.0.2"},
                                        {"MVAPICH2 Version      :\t2.3.7", "MVAPICH2 2.3.7"},
                                        {"Intel(R) MPI Library 2021.17 for Linux* OS", "Intel(R) MPI Library 2021.17"},
                                        {"MPI VERSION    : CRAY MPICH version 8.1.28.29", "CRAY MPICH 8.1.28.29"}})
        EXPECT_EQ(Environment{.mpi = version}.mpiName(), name);
}

TEST(StudentsT, TheQuantileWithoutBoostLeavesFivePercentByBoostsDistribution)
{
    for (const int freedom : {1, 2, 3, 4, 5, 10, 17, 29, 30, 31, 100, 100'000})
        EXPECT_NEAR(studentP(studentT95(freedom), freedom), 0.05, 1e-8) << freedom;
}

} // namespace mpilens
