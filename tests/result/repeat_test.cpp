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

TEST(Repeat, AnotherToolsRunGivesOurBenchmarkOfItsKind)
{
    EXPECT_EQ(commandOf(planRepeating({.series = {{.benchmark = "bcast", .ranks = 16}}})), "mpilens run bcast -n 16");
    EXPECT_THROW(planRepeating({.series = {{.name = "unknown"}}}), InputError);
}

} // namespace mpilens
