#include "core/analysis/iosummary.h"
#include "core/base/text.h"
#include "core/engine/io/field.h"
#include "core/formats/open.h"
#include "tests/support/needs.h"
#include "tests/support/processes.h"
#include "tests/support/program.h"

#include <QProcess>
#include <QStandardPaths>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <csignal>
#include <filesystem>
#include <fstream>

namespace mpilens
{
namespace
{

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

/// Bit by bit, from the definition.
std::uint32_t referenceCrc(std::string_view data)
{
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : data) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit)
            crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
    }
    return ~crc;
}

std::uint64_t bigEndian(std::string_view bytes)
{
    std::uint64_t number = 0;
    for (const unsigned char byte : bytes)
        number = number << 8 | byte;
    return number;
}

std::vector<std::pair<std::string, std::string>> limeRecords(const std::string& file)
{
    std::vector<std::pair<std::string, std::string>> records;
    for (std::size_t at = 0; at < file.size(); at += 144 + (records.back().second.size() + 7) / 8 * 8) {
        EXPECT_EQ(bigEndian(file.substr(at, 6)), 0x456789ab0001U);
        records.emplace_back(&file[at + 16], file.substr(at + 144, bigEndian(file.substr(at + 8, 8))));
    }
    return records;
}

std::vector<fs::path> filesUnder(const std::string& folder)
{
    std::vector<fs::path> files;
    std::error_code vanished;
    for (fs::recursive_directory_iterator entry(folder, vanished);
         !vanished && entry != fs::recursive_directory_iterator(); entry.increment(vanished))
        files.push_back(entry->path());
    return files;
}

class Io : public testing::Test
{
protected:
    Io() { fs::create_directory(folder); }

    test::Words wordsFor(const std::string& flags) const
    {
        auto words = split("run io --oversubscribe " + flags, ' ');
        words.insert(words.end(), {"--directory", folder, "-o", result});
        return words;
    }

    /// The path of the file of that name that a run with --keep leaves.
    std::string kept(const std::string& flags, const std::string& name) const
    {
        EXPECT_EQ(sandbox.mpilens(wordsFor(flags + " --passes 1 --keep")).status, 0);
        for (const fs::path& file : filesUnder(folder))
            if (file.filename() == name)
                return file;
        return {};
    }

    void startEndless(const std::string& flags)
    {
        QStringList words;
        for (const auto& word : wordsFor(flags + " --lattice 8 --passes 1000000 --budget 100"))
            words << QString::fromStdString(word);
        process.start(MPILENS_BIN_DIR "/mpilens", words);
        ASSERT_TRUE(test::waitUntil([&] { return test::readFile(result).find("\"samples\"") != std::string::npos; }));
    }

    bool cleanedUp() const
    {
        return test::waitUntil([&] { return filesUnder(folder).empty(); }, 15);
    }

    test::Sandbox sandbox;
    std::string folder = sandbox.path("my $(files)");
    std::string result = sandbox.path("io.mpilens");
    QProcess process;
};

} // namespace

TEST_F(Io, TheQuickPresetWritesAndReadsByBothMethodsAndLeavesOnlyWhatWasThere)
{
    const std::string mine = sandbox.write("my $(files)/iobench_l8.0.bin", "mine");
    const test::Outcome outcome = sandbox.mpilens(wordsFor("--preset quick"));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("robustness"));
    std::vector<std::string> names;
    for (const Series& series : openRun(result).series) {
        names.push_back(series.name);
        EXPECT_EQ(series.points.at(2).bytes, 2 * 16 * 16 * 16 * 16 * 192);
        EXPECT_EQ(series.points.at(2).samples.size(), 3U);
    }
    EXPECT_THAT(names, ElementsAre("io per-rank write durable", "io per-rank read durable", "io shared write durable",
                                   "io shared read durable"));
    EXPECT_THAT(filesUnder(folder), ElementsAre(mine));
    EXPECT_EQ(test::readFile(mine), "mine");
}

TEST_F(Io, ARanksOwnFileIsItsCrcAndThenTheField)
{
    const std::string file = test::readFile(kept("--lattice 3 --method per-rank --caching cached", "iobench_l3.1.bin"));
    ASSERT_EQ(file.size(), 4 + 81 * 192U);
    EXPECT_EQ(*reinterpret_cast<const std::uint32_t*>(file.data()), referenceCrc(std::string_view(file).substr(4)));
    EXPECT_EQ(referenceCrc("123456789"), 0xcbf43926);
}

TEST_F(Io, TheSharedFileHasGridsRecordsAndIsTheSameHoweverTheLatticeIsDivided)
{
    const std::string whole = test::readFile(kept("-n 1 --lattice 4 --method shared", "iobench_l4.lime.bin"));
    EXPECT_TRUE(whole ==
                test::readFile(kept("-n 16 --grid 2,2,2,2 --lattice 2 --method shared", "iobench_l2.lime.bin")));

    const auto records = limeRecords(whole);
    const auto typed = [](const char* type) { return testing::Pair(type, testing::_); };
    ASSERT_THAT(records,
                ElementsAre(typed("grid-format"), typed("scidac-record-xml"), typed("scidac-private-record-xml"),
                            typed("ildg-binary-data"), typed("FieldNormMetaData"), typed("scidac-checksum")));
    const std::string& payload = records[3].second;
    ASSERT_EQ(payload.size(), 256 * 192U);
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    double norm = 0;
    for (int site = 0; site < 256; ++site) {
        a ^= std::rotl(referenceCrc(payload.substr(site * 192, 192)), site % 29);
        b ^= std::rotl(referenceCrc(payload.substr(site * 192, 192)), site % 31);
    }
    for (std::size_t at = 0; at < payload.size(); at += 8)
        norm += std::pow(std::bit_cast<double>(bigEndian(payload.substr(at, 8))), 2);
    EXPECT_THAT(records[5].second, HasSubstr(fmt::format("<suma>{:x}</suma><sumb>{:x}</sumb>", a, b)));
    EXPECT_NEAR(std::stod(records[4].second.substr(records[4].second.find("<norm2>") + 7)), norm, 1e-6 * norm);
}

TEST_F(Io, CLimeListsTheSharedFile)
{
    if (QStandardPaths::findExecutable("lime_contents").isEmpty())
        GTEST_SKIP() << "lime_contents is not on PATH";
    const test::Outcome listing =
        sandbox.run({"lime_contents", kept("--lattice 4 --method shared", "iobench_l4.lime.bin")});
    EXPECT_EQ(listing.status, 0);
    EXPECT_THAT(listing.out, testing::AllOf(HasSubstr("ildg-binary-data"), HasSubstr("98304"), HasSubstr("<suma>")));
}

TEST_F(Io, StopAndAKilledRankLeaveNoFiles)
{
    for (const bool stop : {true, false}) {
        fs::remove(result);
        ASSERT_NO_FATAL_FAILURE(startEndless("--caching cached"));
        kill(stop ? static_cast<pid_t>(process.processId()) : test::ranksUnder(process.processId()).at(0),
             stop ? SIGINT : SIGKILL);
        EXPECT_TRUE(process.waitForFinished());
        EXPECT_TRUE(cleanedUp());
    }
}

TEST_F(Io, AFileChangedBeforeItIsReadBackIsNamed)
{
    for (const std::string method : {"per-rank", "shared"}) {
        fs::remove(result);
        ASSERT_NO_FATAL_FAILURE(startEndless("--method " + method));
        while (!process.waitForFinished(1))
            for (const fs::path& file : filesUnder(folder))
                std::fstream(file, std::ios::in | std::ios::out).seekp(5000) << "rot";
        EXPECT_EQ(process.exitCode(), 1);
        EXPECT_THAT(process.readAllStandardError().toStdString(),
                    HasSubstr(".bin did not read back as it was written"));
        EXPECT_EQ(openRun(result).ending(), Ending::Corrupt);
        EXPECT_TRUE(cleanedUp());
    }
}

TEST_F(Io, ADiskThatIsTooSmallIsRefusedAndOneThatFillsUpIsNamed)
{
    if (sandbox.run({"unshare", "--mount", "true"}).status != 0)
        test::skipOutsideCi("needs the right to mount a file system");
    // In a mount namespace of its own: a 4 MiB disk, which shrinks under the run if asked to.
    const std::string script = sandbox.write("disk.sh", R"(
        folder=$1 result=$2 shrink=$3 && shift 3
        mount -t tmpfs -o size=4M disk "$folder"
        rm -f "$result"
        "$@" &
        while [ "$shrink" = yes ] && kill -0 $! 2>/dev/null; do
            grep -qs samples "$result" && mount -o remount,size=512k "$folder" 2>/dev/null && break
        done
        wait $!
        echo "status $? left: $(ls "$folder")." >&2)");
    for (const auto& [flags, shrink, expected] :
         {std::tuple{"--lattice 16", "no", "has 4.00 MiB free, and the files need 24.0 MiB"},
          {"--lattice 8 --method per-rank", "yes", "No space left"},
          {"--lattice 8 --method shared", "yes", "No space left"}}) {
        test::Words words = {"unshare", "--mount", "sh",   script,
                             folder,    result,    shrink, std::string(MPILENS_BIN_DIR) + "/mpilens"};
        std::ranges::copy(wordsFor(std::string(flags) + " --passes 1000000 --budget 60"), std::back_inserter(words));
        EXPECT_THAT(sandbox.run(words).err,
                    testing::AllOf(HasSubstr(expected), testing::ContainsRegex("status [12] left: \\.")));
    }
}

TEST_F(Io, AFolderThatDoesNotExistIsRefused)
{
    fs::remove(folder);
    const test::Outcome outcome = sandbox.mpilens(wordsFor("--preset quick"));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write in " + folder));
}

TEST(IoSummary, AveragesRatesAndTakesTheLargeAverageOverWholePassesOnly)
{
    const auto point = [](double edge, const std::vector<double>& rates) {
        Point made{.bytes = static_cast<Bytes>(edge)};
        for (const double rate : rates) {
            made.samples.push_back({edge / rate});
            made.columns["L"].push_back(edge);
            made.columns["pass"].push_back(static_cast<double>(made.samples.size()));
        }
        return made;
    };
    const IoSummary summary =
        summariseIo({.series = {{.benchmark = "io",
                                 .traits = {.pattern = Pattern::FileIo},
                                 .points = {point(8, {1, 2, 3}), point(24, {10, 20, 90}), point(32, {30, 60})}}}})
            .at(0);
    EXPECT_DOUBLE_EQ(summary.byEdge.at(8).mean, 2);
    EXPECT_DOUBLE_EQ(*summary.byEdge.at(8).deviation, 1);
    EXPECT_DOUBLE_EQ(*summary.byEdge.at(8).robustness(), 0.5);
    EXPECT_DOUBLE_EQ(summary.large->mean, 30);
    EXPECT_DOUBLE_EQ(*summary.large->deviation, std::sqrt(200));
}

} // namespace mpilens
