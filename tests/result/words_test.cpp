// Words of commands: splitting them, hiding secrets in them, and keeping them out of plans that come from files.
#include "core/base/crc32.h"
#include "core/base/variables.h"
#include "core/plan/repeat.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace mpilens
{

TEST(ShellWords, UndoShellCommandAndExpandNothing)
{
    EXPECT_THAT(shellWords(R"( a  'b c'"\"$d" e\ f '' it's)"), testing::ElementsAre("a", "b c\"$d", "e f", "", "it's"));
    EXPECT_TRUE(rc::check([] {
        const auto words = *rc::gen::container<std::vector<std::string>>(
            rc::gen::container<std::string>(rc::gen::elementOf(std::string("a '\"\\$\n\t=*"))));
        RC_ASSERT(shellWords(shellCommand(words)) == words);
    }));
}

TEST(EditDistance, CountsASwapAsOneEdit)
{
    EXPECT_EQ(editDistance("kitten", "sitting"), 3U);
    EXPECT_EQ(editDistance("eagre", "eager"), 1U);
    EXPECT_EQ(editDistance("", "abc"), 3U);
}

TEST(Crc32, GivesTheStandardCheckValueWholeOrInParts)
{
    const std::string_view digits = "123456789";
    EXPECT_EQ(crc32Of(digits), 0xcbf43926);
    EXPECT_EQ(crc32Of(digits.substr(4), crc32Of(digits.substr(0, 4))), 0xcbf43926);
}

TEST(Secrets, AreHiddenByTheirNameTheirFlagOrTheirForm)
{
    const auto hidden = [](const char* command) { return joined(withoutSecrets(shellWords(command)), " "); };
    EXPECT_EQ(hidden("AWS_SECRET_ACCESS_KEY=a=b --token x --export=ALL,DB_PASSWORD=y -genv API_KEY z last"),
              "AWS_SECRET_ACCESS_KEY=[hidden] --token [hidden] --export=ALL,DB_PASSWORD=[hidden] -genv API_KEY "
              "[hidden] last");
    EXPECT_EQ(hidden("PROXY=http://me:pw@host/ X=ghp_0123456789abcdefghij"), "PROXY=[hidden] X=[hidden]");
    EXPECT_EQ(hidden("MYSQL_PWD=a API_KEY2=b SSH_KEYS=c 'H=Authorization: Bearer d' DB=https://u:e==@h/x"),
              "MYSQL_PWD=[hidden] API_KEY2=[hidden] SSH_KEYS=[hidden] H=[hidden] DB=[hidden]");
    for (const char* plain : {"UCX_IB_PKEY=0x8001 --qos=debug docker://image:1 MPILENS_RECORD=MY_TOKEN,A",
                              "-x MY_TOKEN env", "--auth --verbose FI_MR_PROV_KEY=1", "ssh://me@host:22"})
        EXPECT_EQ(hidden(plain), plain);
}

TEST(SiteOptions, NeverComeFromAFileUnlessTheUserHasTypedTheSame)
{
    const Settings typed{{{"env", {"A=1", "MY_TOKEN=abcdef"}},
                          {"sweep-env", {"B=1,2"}},
                          {"sbatch-arg", {"--prolog=x"}},
                          {"launcher-arg", {"--prefix"}},
                          {"wrapper", {"sh -c x"}},
                          {"program-arg", {"y"}},
                          {"mpicxx", {"z"}}}};
    const mpilens::Run run{.command = commandOf({"pingpong", withoutSecrets(typed)})};
    for (const bool isOwn : {false, true}) {
        Plan plan = planRepeating(run);
        EXPECT_THAT(removePrograms(plan, isOwn), testing::HasSubstr("--sbatch-arg=--prolog=x"));
        EXPECT_EQ(plan.userOptions, Settings());
    }
    Plan plan = planRepeating(run);
    EXPECT_EQ(removePrograms(plan, true, typed), "");
    EXPECT_EQ(plan.userOptions, typed);
}

TEST(SiteOptions, ARunsOwnReplaceAHostsByNameAndFlagsAddUp)
{
    const Settings host{{{"env", {"A=1", "B=1", "C=1"}}, {"sbatch-arg", {"--qos=a"}}, {"wrapper", {"x"}}}};
    const Settings own{{{"env", {"A=2"}}, {"sweep-env", {"B=3,4"}}, {"sbatch-arg", {"--gres=b"}}, {"wrapper", {"y"}}}};
    EXPECT_FALSE(overlaid({{{"env", {"OMPI_MCA_btl=self"}}}}, {{{"sweep-mca", {"btl=a;b"}}}}).has("env"));
    EXPECT_EQ(overlaid(host, own), (Settings{{{"env", {"C=1", "A=2"}},
                                              {"sweep-env", {"B=3,4"}},
                                              {"sbatch-arg", {"--qos=a", "--gres=b"}},
                                              {"wrapper", {"y"}}}}));
}

} // namespace mpilens
