// mpilens accept and limits on files whose truth is known, and the comparison of two maps of pairs.
#include "core/base/text.h"
#include "tests/analysis/nights.h"
#include "tests/cluster/syntheticpairs.h"

#include <QXmlStreamReader>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mpilens::test
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

class AcceptFiles : public testing::Test
{
protected:
    AcceptFiles() { writeLaunches("good", 1); }

    /// Their times from 4 KiB up are multiplied.
    void writeLaunches(const std::string& folder, double factor, int launches = 5)
    {
        ++m_seed;
        writeNights(
            sandbox, [&](int launch) { return fmt::format("{}/osu{}.txt", folder, launch); },
            [&](int launch) {
                return osuNight(launch, [&](int, long bytes) { return bytes >= 4096 ? factor : 1; }, m_seed);
            },
            launches);
    }

    /// The result, and then the message of each check that did not pass. Only a pass may exit with 0.
    std::string answerTo(Words words) const
    {
        words.insert(words.begin(), "accept");
        words.emplace_back("--json");
        const Outcome outcome = sandbox.mpilens(words);
        if (outcome.status == 2)
            return "refused: " + outcome.err;
        const auto json = nlohmann::json::parse(outcome.out);
        std::string text = json.at("result");
        EXPECT_EQ(outcome.status, text == "pass" ? 0 : 1);
        for (const auto& check : json.at("checks"))
            if (check.at("result") != "pass")
                text += fmt::format(" [{}] {}", check.at("name").get<std::string>(),
                                    check.at("message").get<std::string>());
        return text;
    }

    static auto is(const std::string& result, const std::string& part)
    {
        return AllOf(testing::StartsWith(result), HasSubstr(part));
    }

    Sandbox sandbox;

private:
    int m_seed = 0;
};

} // namespace

TEST_F(AcceptFiles, PassesWhatIsNotSlowerThanAllowedAndFailsWhatIs)
{
    for (const double factor : {0.5, 1.0, 1.06}) {
        writeLaunches("new", factor);
        EXPECT_EQ(answerTo({"new", "--reference", "good"}), "pass") << factor;
    }
    writeLaunches("new", 1.1);
    EXPECT_THAT(answerTo({"new", "--reference", "good"}), is("undecided", "neither shown nor ruled out"));
    writeLaunches("new", 1.2);
    EXPECT_THAT(answerTo({"new", "--reference", "good"}), is("fail", "10% slower at 9 of 21 sizes (4 KiB to 1 MiB)"));
    EXPECT_EQ(answerTo({"new", "--reference", "good", "--tolerance", "30%"}), "pass");
    EXPECT_EQ(answerTo({"new", "--reference", "good", "--limits", sandbox.write("a", "pingpong: tolerance 30%")}),
              "pass");
    EXPECT_THAT(answerTo({"new", "--reference", "good", "--limits", sandbox.write("a", "bcast: tolerance 30%")}),
                is("fail", ""));
}

TEST_F(AcceptFiles, OneLaunchIsJudgedOnlyAgainstEnoughOthers)
{
    writeLaunches("one", 1, 1);
    EXPECT_THAT(answerTo({"one", "--reference", "good/osu0.txt"}),
                is("undecided", "cannot show how much launches vary"));
    writeLaunches("good", 1, 10);
    EXPECT_EQ(answerTo({"one", "--reference", "good"}), "pass");
    writeLaunches("one", 1.5, 1);
    EXPECT_THAT(answerTo({"one", "--reference", "good"}), is("fail", "4 KiB to 1 MiB"));
}

TEST_F(AcceptFiles, WhatIsMissingCutOrCorruptNeverPasses)
{
    const std::string whole = osuNight(0, steadyNight, 99);
    const std::string limits = sandbox.write("a.limits", "pingpong at 8 B: at most 3 us\n");
    const std::pair<std::string, const char*> damaged[] = {
        {"", "undecided"},
        {whole.substr(0, whole.find("\n1 ")), "undecided"},
        {whole.substr(0, whole.find("\n512 ") + 4), "undecided"},
        {whole.substr(0, whole.find("\n512 ") + 1), "undecided"},
        {whole.substr(0, whole.find("\n512 ")) + "\n512 nan" + whole.substr(whole.find("\n1024 ")), "undecided"},
        {whole + "mpirun noticed that process rank 1 with PID 7 on node a exited on signal 9 (Killed).\n", "fail"}};
    for (const auto& [text, result] : damaged) {
        writeLaunches("new", 1);
        sandbox.write("new/osu9.txt", text);
        EXPECT_THAT(answerTo({"new", "--reference", "good"}), is(result, "osu9.txt"));
        EXPECT_THAT(answerTo({"new", "--limits", limits}), is(result, "osu9.txt"));
    }
    EXPECT_THAT(answerTo({"good"}), is("undecided", "nothing to compare"));
    EXPECT_THAT(answerTo({"good", "--limits", limits, "--benchmarks", "pingpong,bcast"}),
                is("undecided", "no results of bcast"));
    EXPECT_THAT(answerTo({"good", "--limits", sandbox.write("b", "bcast at 8 B: at most 1 s")}),
                is("undecided", "no result of bcast"));
    EXPECT_THAT(answerTo({"good", "--limits", sandbox.write("b", "pingpong at 4 MiB: at most 1 s")}),
                is("undecided", "no time at 4 MiB"));

    writeLaunches("fewer", 1);
    sandbox.write("good/bw.txt", "# OSU MPI Bandwidth Test v7.4\n# Size Bandwidth (MB/s)\n8 100\n16 200\n");
    EXPECT_THAT(answerTo({"fewer", "--reference", "good"}), is("undecided", "Bandwidth"));
}

TEST_F(AcceptFiles, ALimitIsHeldInItsOwnUnitAndNoFileOutvotesAnother)
{
    const auto under = [&](const char* line) {
        return answerTo({"good", "--limits", sandbox.write("a.limits", line)});
    };
    EXPECT_EQ(under("pingpong up to 1 KiB: at most 2.3 us\npingpong at 1 MiB: at least 75 Gbit/s"), "pass");
    EXPECT_THAT(under("pingpong at 1 MiB: at least 12 GB/s"), is("fail", "% below the limit of 12.0 GB/s"));
    EXPECT_THAT(under("pingpong at 8 B: at most 2"), is("refused", "a.limits, line 1"));
    sandbox.write("good/osu9.txt", osuNight(9, [](int, long) { return 2; }));
    EXPECT_THAT(under("pingpong at 8 B: at most 3 us"), is("fail", "osu9.txt"));
}

TEST_F(AcceptFiles, OneSlowPairOfNodesAmongManyNeverPasses)
{
    const auto textOf = [](int pair) {
        return fmt::format("Hosts: cn{},cn{}\n{}", 2 * pair, 2 * pair + 1,
                           osuNight(pair, [&](int, long) { return pair == 11 ? 2 : 1; }, 70));
    };
    writeNights(sandbox, [](int pair) { return fmt::format("pairs/{}", pair); }, textOf, 64);
    EXPECT_THAT(answerTo({"pairs", "--reference", "good"}), is("undecided", "on cn22,cn23, takes"));
    std::string log;
    for (int pair = 0; pair < 20; ++pair)
        log += textOf(pair);
    const std::string limits = sandbox.write("a", "pingpong at 8 B: at most 3 us");
    EXPECT_THAT(answerTo({sandbox.write("loop", log), "--limits", limits}), is("fail", "on cn22,cn23"));
    EXPECT_THAT(answerTo({sandbox.write("loop", replaced(log, "Hosts:", "Between")), "--limits", limits}),
                is("undecided", "both sides"));
}

TEST_F(AcceptFiles, OtherNumbersOfNodesAndTheLastPrintedDigitDecideNothing)
{
    const auto write = [&](const std::string& folder, const char* hosts, const char* time) {
        writeNights(
            sandbox, [&](int launch) { return fmt::format("{}/{}", folder, launch); },
            [&](int) {
                return fmt::format("Hosts: {0}\n# OSU MPI Latency Test v7.4\n# Size Latency (us)\n1 {1}\n2 {1}\n",
                                   hosts, time);
            },
            5);
    };
    write("two", "cn[1-2]", "0.08");
    write("one", "cn1", "0.04");
    write("digit", "cn[3-4]", "0.09");
    write("slow", "cn[3-4]", "0.12");
    EXPECT_THAT(answerTo({"one", "--reference", "two"}), is("undecided", "on 1 node, and the reference on 2 nodes"));
    EXPECT_THAT(answerTo({"digit", "--reference", "two"}), is("undecided", "neither shown nor ruled out"));
    EXPECT_THAT(answerTo({"slow", "--reference", "two"}), is("fail", ""));
}

TEST_F(AcceptFiles, LogsThatOnlyTheirPathsTellApartAreJudgedApart)
{
    for (const char* side : {"old", "new"}) {
        writeLaunches(fmt::format("{}/np16", side), 1);
        writeLaunches(fmt::format("{}/np64", side), 4);
    }
    sandbox.mpilens({"limits", "old", "-o", "site.limits"});
    for (const Words& standard : {Words{"new", "--reference", "old"}, {"new", "--limits", "site.limits"}}) {
        writeLaunches("new/np16", 1);
        EXPECT_EQ(answerTo(standard), "pass");
        writeLaunches("new/np16", 1.25);
        EXPECT_THAT(answerTo(standard), AllOf(is("fail", "OSU Latency, np16"), testing::Not(HasSubstr("np64"))));
    }
}

TEST_F(AcceptFiles, NeitherTheOrderOfTheWordsNorAMisspeltNameGivesAPass)
{
    writeLaunches("new", 1.2);
    EXPECT_THAT(answerTo({"--tolerance", "10%", "new", "--reference", "good/osu0.txt", "good/osu1.txt", "good/osu2.txt",
                          "good/osu3.txt"}),
                is("fail", ""));
    EXPECT_THAT(answerTo({"--reference", "good/osu0.txt", "good/osu1.txt", "new"}),
                is("refused", "Name the files to judge first"));
    writeLaunches("new", 1.06);
    EXPECT_THAT(
        answerTo({"new", "--reference", "good", "--limits", sandbox.write("a", "\"OSU Latncy\": tolerance 2%")}),
        is("undecided", "osu latncy"));
}

TEST_F(AcceptFiles, WrittenLimitsPassLikeRunsAndFailSlowerOnes)
{
    ASSERT_EQ(sandbox.mpilens({"limits", "good", "-o", "site.limits"}).status, 0);
    EXPECT_THAT(readFile(sandbox.path("site.limits")), testing::ContainsRegex("pingpong at 8 B: +at most 2.2[0-9] us"));
    writeLaunches("new", 1);
    EXPECT_EQ(answerTo({"new", "--limits", "site.limits"}), "pass");
    writeLaunches("new", 1.2);
    EXPECT_THAT(answerTo({"new", "--limits", "site.limits"}), is("fail", "pingpong at 1 MiB"));

    // With logarithms of 0, ±0.2 and ±0.4, the 99.6% prediction bound is exp(4.908 × 0.3162 × 1.095) times the middle.
    writeNights(
        sandbox, [](int launch) { return fmt::format("noisy/{}", launch); },
        [](int launch) { return osuNight(0, [&](int, long) { return std::exp(0.2 * (launch - 2)); }); }, 5);
    EXPECT_THAT(sandbox.mpilens({"limits", "noisy"}).out,
                testing::ContainsRegex("at 8 B: +at most (10\\.[7-9]|11\\.[0-3]) us"));
}

TEST_F(AcceptFiles, ASlowNodeOrLinkFailsByName)
{
    sandbox.write("even", syntheticPairs(8, [](int, int) { return 1; }));
    sandbox.write("node", syntheticPairs(8, [](int from, int to) { return from == 5 || to == 5 ? 2 : 1; }));
    sandbox.write("link", syntheticPairs(8, [](int from, int to) { return from == 2 && to == 6 ? 2 : 1; }));
    sandbox.write("all", syntheticPairs(8, [](int, int) { return 2; }));
    EXPECT_EQ(answerTo({"even"}), "pass");
    EXPECT_THAT(answerTo({"node"}), is("fail", "n5 is "));
    EXPECT_THAT(answerTo({"link"}), is("fail", "between n2 and n6"));
    EXPECT_THAT(answerTo({"all", "--reference", "even"}), is("fail", "The typical pair is"));
    EXPECT_THAT(answerTo({"all", "even", "--reference", "even"}), is("fail", "The typical pair is"));
    EXPECT_THAT(answerTo({sandbox.write("few", syntheticPairs(6, [](int, int) { return 1; })), "--reference", "even"}),
                is("undecided", "n6,n7"));
    EXPECT_THAT(answerTo({"all", "--limits", sandbox.write("a", "pairs: at least 8 GB/s")}),
                is("fail", "below the limit"));

    const auto compared = [&](const char* base, const char* changed) {
        return nlohmann::json::parse(sandbox.mpilens({"compare", "--base", base, "--new", changed, "--json"}).out);
    };
    EXPECT_EQ(compared("even", "node")["verdict"], "slower");
    EXPECT_EQ(compared("link", "even")["verdict"], "faster");
    EXPECT_THAT(sandbox.mpilens({"compare", "--base", "even", "--new", "node"}).out, HasSubstr("all of n5"));
    EXPECT_EQ(sandbox.mpilens({"plot", "even", "all", "--ratio", "-o", "ratio.svg"}).status, 0);
    EXPECT_THAT(readFile(sandbox.path("ratio.svg")), AllOf(HasSubstr("new over base"), HasSubstr(">1.00×<")));
}

TEST_F(AcceptFiles, EachReaderGetsTheAnswer)
{
    writeLaunches("<new> &", 1.2);
    sandbox.write("<new> &/osu0.txt", "mpirun (Open MPI) 5.0.3\nHosts: cn<1>\x01\n" +
                                          osuNight(0, [](int, long bytes) { return bytes >= 4096 ? 1.2 : 1; }, 50));
    sandbox.write("good/osu0.txt", "mpirun (Open MPI) 4.1.4\n" + osuNight(0, steadyNight, 51));
    const Outcome outcome =
        sandbox.mpilens({"accept", "<new> &", "--reference", "good", "--junit", "a.xml", "-o", "a.html", "--limits",
                         sandbox.write("a", "pingpong at 8 B: at most 1 us\nbarrier: at most 1 s")});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, testing::EndsWith("FAIL: 2 of 5 checks failed, and 1 is undecided.\n"));
    const std::string report = readFile(sandbox.path("a.html"));
    EXPECT_THAT(report, HasSubstr(">tested / reference<"));
    EXPECT_THAT(report.substr(0, report.find("What passed")),
                AllOf(HasSubstr(">FAIL<"), HasSubstr("Open MPI v5.0.3"), HasSubstr("Open MPI v4.1.4"),
                      HasSubstr("cn&lt;1&gt;"), HasSubstr("More than 10% slower")));
    std::map<QString, int> elements;
    QXmlStreamReader xml(QByteArray::fromStdString(readFile(sandbox.path("a.xml"))));
    while (!xml.atEnd())
        elements[xml.readNext() == QXmlStreamReader::StartElement ? xml.name().toString() : ""] += 1;
    EXPECT_FALSE(xml.hasError());
    EXPECT_EQ(std::tuple(elements["testcase"], elements["failure"], elements["error"]), std::tuple(5, 2, 1));
}

TEST_F(AcceptFiles, ContradictionsAreRefused)
{
    EXPECT_THAT(answerTo({"good", "--base="}), is("refused", "--base is for measuring"));
    EXPECT_THAT(answerTo({"good", "--junit="}), is("refused", "--junit is empty"));
    EXPECT_THAT(answerTo({"--base", "good"}), is("refused", "--reference BASE"));
    EXPECT_THAT(answerTo({"good", "--reference", "good", "--junit", "good/osu0.txt"}), is("refused", "osu0.txt"));
    EXPECT_THAT(answerTo({"good", "--reference", "good", "--tolerance", "10"}), is("refused", "--tolerance"));
    EXPECT_THAT(answerTo({"--base=", "--detach"}), is("refused", "--slurm"));
}

} // namespace mpilens::test
