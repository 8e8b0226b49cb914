#include "tests/fuzz/targets.h"

#include "core/base/cpus.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/limitsfile.h"
#include "core/formats/open.h"
#include "core/formats/table/table.h"
#include "core/lessons/lessontext.h"
#include "core/lessons/mark.h"
#include "core/lessons/studentcopy.h"
#include "core/lessons/submission.h"
#include "core/plan/catalogue.h"
#include "core/plan/plan.h"
#include "core/result/records.h"
#include "core/schedule/predict/prediction.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/recording/kronosexport.h"
#include "core/schedule/recording/open.h"
#include "core/schedule/replay/measured.h"
#include "core/view/recording/findings.h"
#include "core/view/recording/sections.h"
#include "core/view/text/fittext.h"
#include "core/view/workspace/workspacefile.h"
#include "tests/fuzz/outputs.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace mpilens::fuzz
{
namespace
{

/// A clear refusal is as good an answer as a result.
bool accepted(const std::function<void()>& parse)
{
    try {
        parse();
        return true;
    } catch (const InputError&) {
        return false;
    }
}

bool opens(Depth depth, const std::function<Run()>& read)
{
    Run run;
    if (!accepted([&] { run = read(); }))
        return false;
    if (depth == Depth::Analyse)
        accepted([&] { checkOutputs(run); });
    return true;
}

bool feedRecords(std::string_view input, Depth depth)
{
    return opens(depth, [&] { return readRecords(input, "input", applyCatalogue); });
}

bool feedReaders(std::string_view input, Depth depth)
{
    return opens(depth, [&] { return readRun(input, "input"); });
}

/// The input's length chooses the options, so that every seed stays a plain table.
bool feedTables(std::string_view input, Depth depth)
{
    const std::vector<ReadOptions> choices = {{},
                                              {.decimalMark = ','},
                                              {},
                                              {.sizeColumn = "1", .timeColumns = {"2"}, .roundTrip = true},
                                              {},
                                              {.columns = parseColumnChoices("key,size:KiB,time:ms")},
                                              {.timeUnit = "us", .bandwidthUnit = "MB/s"}};
    return opens(depth, [&] {
        formats::Collector collector("input", choices[input.size() % choices.size()]);
        formats::readTables(input, collector);
        return collector.finish({});
    });
}

/// Schedules, and the profiles and Kronos results that go with one.
bool feedSchedules(std::string_view input, Depth /*depth*/)
{
    using namespace schedule;
    static const Schedule known = openSchedule(MPILENS_SOURCE_DIR "/tests/fixtures/schedule/serial-and-wide.kschedule");
    Schedule read;
    if (accepted([&] { read = readSchedule(input, "input"); })) {
        accepted([&] { checkOutputs(read); });
        return true;
    }
    schedule::Measured measured;
    return accepted([&] {
               const double seconds = predict(known, readProfile(input, "input")).seconds;
               require(std::isfinite(seconds) && seconds >= 0, "a profile predicts a time");
           }) ||
           accepted([&] { addKronosResults(measured, known, input, "input", "0"); });
}

/// Our own recordings, mpiP's reports and IPM's logs, through every view, a prediction and the export.
bool feedRecordings(std::string_view input, Depth /*depth*/)
{
    using namespace recording;
    static const std::array machines = {std::make_shared<const schedule::Profile>(schedule::openProfile(
        std::vector<std::string>{MPILENS_SOURCE_DIR "/resources/schedules/example-machine.json"}))};
    std::shared_ptr<const Recording> read;
    if (!accepted([&] { read = std::make_shared<const Recording>(readRecording(input, "input")); }))
        return false;
    const Analysis analysis = analyse({{read, read}, input.size() % 2 == 0 ? machines.front() : nullptr},
                                      machinesOf(machines, {.bandwidth = 2}));
    require(!findingsOf(analysis).empty(), "a recording has a finding");
    require(analysis.first().loadBalance.value_or(1) <= 1 + 1e-9, "load balance is at most 1");
    for (const RunTime& time : analysis.runTimes)
        require(std::isfinite(time.seconds()) && time.seconds() >= 0, "a recording predicts a time");
    for (std::size_t view = 0; view < viewNames.size(); ++view) {
        sectionOf(analysis, static_cast<View>(view), Audience::People);
        for (const auto& row : tableOf(analysis, static_cast<View>(view), Audience::Programs))
            require(row.empty() || !row.back().ends_with("inf"), "a table's values are finite");
    }
    if (read->hasAllRanks())
        schedule::readSchedule(kronosScheduleText(analysis.first(), nullptr), "exported");
    return true;
}

void checkPlan(std::string_view input)
{
    const auto words = split(input, ' ');
    Plan plan{words.front()};
    for (std::size_t i = 1; i + 1 < words.size(); i += 2)
        plan.userOptions.values[words[i]].push_back(words[i + 1]);
    plan.userOptions = restrictedTo(planOptions(benchmarkNamed(plan.benchmark)), plan.userOptions);
    require(!launchesOf(plan).empty(), "a plan has a launch");
    commandOf(plan);
}

/// Sizes, and the other values that are typed: a plan is "BENCHMARK OPTION VALUE OPTION VALUE...".
bool feedSizes(std::string_view input, Depth /*depth*/)
{
    if (const auto bytes = parseBytes(input))
        require(parseBytes(formatBytes(*bytes)) == bytes, "a size reads back as it is printed");
    if (const auto seconds = parseSeconds(input)) {
        require(std::isfinite(*seconds), "a time is finite");
        formatSeconds(*seconds);
    }
    parseCpuList(input);
    accepted([&] { parseColumnChoices(input); });
    accepted([&] { schedule::footprintOf(schedule::decode(input), 3); });
    const bool planned = accepted([&] { checkPlan(input); });
    return accepted([&] {
               for (const Bytes sizeMultiple : {1, 8}) {
                   const auto sizes = parseSizes(input, sizeMultiple).values;
                   require(!sizes.empty() && sizes.size() <= maxSizeCount && sizes.front() >= 0 &&
                               sizes.back() <= maxMessageBytes && std::ranges::is_sorted(sizes),
                           "sizes rise, within the limits");
               }
           }) ||
           planned;
}

bool feedWorkspaces(std::string_view input, Depth depth)
{
    SavedWorkspace workspace;
    if (!accepted([&] { workspace = readWorkspaceFile(input, "input"); }))
        return false;
    const std::string text = workspaceText(workspace);
    require(workspaceText(readWorkspaceFile(text, "saved")) == text, "a saved workspace opens as it was");

    static const Curve curve = summarise(openRun(MPILENS_SOURCE_DIR "/tests/fixtures/formats/osu.txt")).front();
    for (const SavedRun& run : workspace.runs) {
        run.file.resolved("/input");
        accepted([&] { readRun("size time\n1 2\n2 3\n", "table", run.reading); });
        for (const SavedSeries& series : run.series)
            if (depth == Depth::Analyse)
                fitRows(fitCurve(curve, series.fit));
    }
    return true;
}

bool feedLimits(std::string_view input, Depth /*depth*/)
{
    Limits limits;
    if (!accepted([&] { limits = readLimits(input, "input"); }))
        return false;
    static const Run run = openRun(MPILENS_SOURCE_DIR "/tests/fixtures/formats/osu.txt");
    require(applyLimits(limits.limits, {&run, 1}).size() == limits.limits.size(), "each limit has an outcome");
    for (const Limit& limit : limits.limits)
        require(limit.value > 0 && !subjectText(limit).empty() && !boundText(limit).empty(), "a limit is above zero");
    return true;
}

bool feedLessons(std::string_view input, Depth depth)
{
    using namespace lessons;
    Lesson lesson;
    if (!accepted([&] { lesson = readLesson(input, "input"); }))
        return false;
    static const Run run = openRun(MPILENS_SOURCE_DIR "/tests/fixtures/runs/version-1.mpilens");
    const LessonText lessonText =
        lessonTextFor(lesson, lessonDataFor(lesson, depth == Depth::Analyse ? std::vector{run} : std::vector<Run>()));
    compareWithPrediction(1, lessonText.result);
    for (const AskedQuestion& question : lessonText.questions)
        accepted([&] { mark(question, input.substr(input.rfind('\n') + 1)); });
    const Lesson copy = readLesson(studentCopyOf(input, "input"), "copy");
    require(std::ranges::equal(copy.questions, lesson.questions, {}, &Question::key, &Question::key),
            "a student's copy has the same questions");
    require(std::ranges::none_of(copy.questions, [](const Question& question) { return question.answer.has_value(); }),
            "a student's copy has no answers");
    return true;
}

bool feedSubmissions(std::string_view input, Depth /*depth*/)
{
    using namespace lessons;
    Submission submission;
    if (!accepted([&] { submission = readSubmission(input, "input"); }))
        return false;
    submission.edited = false;
    require(readSubmission(submissionText(submission), "saved") == submission, "a saved submission opens as it was");
    static const Lesson lesson = Library().open(MPILENS_SOURCE_DIR "/tests/fixtures/lessons/version-2.lesson");
    accepted([&] {
        for (const AskedQuestion& question :
             lessonTextFor(lesson, Library().dataOf(lesson, submission.measurements)).questions)
            accepted([&] { mark(question, submission.answerTo(question).text); });
    });
    return true;
}

} // namespace

bool feed(const std::string& target, std::string_view input, Depth depth)
{
    static const std::map<std::string, bool (*)(std::string_view, Depth)> targets = {
        {"records", feedRecords},        {"readers", feedReaders}, {"tables", feedTables},
        {"schedules", feedSchedules},    {"sizes", feedSizes},     {"lessons", feedLessons},
        {"workspaces", feedWorkspaces},  {"limits", feedLimits},   {"recordings", feedRecordings},
        {"submissions", feedSubmissions}};
    return targets.at(target)(input, depth);
}

} // namespace mpilens::fuzz
