#include "core/plan/repeat.h"

#include "core/base/error.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace mpilens
{

TEST(Repeat, ARunsCommandGivesItsPlanWhateverItQuotes)
{
    EXPECT_TRUE(rc::check([] {
        const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a '\"\\$;=")));
        const Plan plan{"ring", {{{"ranks", {"2", "4"}}, {"engine", {"x" + text + "x"}}}}};
        RC_ASSERT(planRepeating({.command = commandOf(plan)}).userOptions == plan.userOptions);
    }));
}

TEST(Repeat, OnlyParametersThatTuneMessagesAreTrusted)
{
    for (const char* setting : {"btl=^tcp", "osc=rdma", "btl_vader_eager_limit=4096,8192", "mpi_leave_pinned=true",
                                "btl_vader_single_copy_mechanism=none", "coll_tuned_bcast_algorithm=binomial"})
        EXPECT_TRUE(isTuningParameter(setting)) << setting;
    for (const char* setting : {"plm_rsh_agent=1", "btl=./own", "btl_tcp_if_include=eth0", "btl_tcp_port_min_v4=22",
                                "btl_base_verbose=file:log", "coll_tuned_dynamic_rules_filename=1", "btl"})
        EXPECT_FALSE(isTuningParameter(setting)) << setting;
}

TEST(Repeat, AnotherToolsRunGivesOurBenchmarkOfItsKind)
{
    EXPECT_EQ(commandOf(planRepeating({.series = {{.benchmark = "bcast", .ranks = 16}}})), "mpilens run bcast -n 16");
    EXPECT_THROW(planRepeating({.series = {{.name = "unknown"}}}), InputError);
}

} // namespace mpilens
