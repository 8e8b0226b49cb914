#include "core/lessons/lessontext.h"

#include "core/analysis/diagnose.h"
#include "core/analysis/textbook.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace mpilens::lessons
{
namespace
{

bool fits(const Series& series, std::size_t run, const CurveName& name)
{
    auto traits = series.settings;
    traits["benchmark"] = series.benchmark;
    traits["ranks"] = std::to_string(series.ranks);
    traits["run"] = std::to_string(run + 1);
    return !series.points.empty() && std::ranges::includes(traits, name.traits);
}

std::optional<schedule::Profile> profileOf(const Lesson& lesson, std::span<const Run> runs)
{
    try {
        return schedule::withTyped(schedule::profileFromRuns(runs), lesson.scheduleCosts);
    } catch (const InputError&) {
        return std::nullopt; // The runs hold no message times, so the schedule's cost is unknown.
    }
}

std::optional<FilledText> filledIn(const Text& text, const LessonData& lessonData, const Numbers& numbers)
{
    FilledText filled;
    for (const auto& part : text) {
        if (const auto* words = std::get_if<std::string>(&part)) {
            filled.push_back(*words);
            continue;
        }
        const Amount amount = evaluate(std::get<Formula>(part), lessonData, numbers);
        if (!amount.known())
            return std::nullopt;
        filled.push_back(format(amount));
    }
    return filled;
}

double truthOf(const std::optional<Formula>& condition, const LessonData& lessonData, const Numbers& numbers)
{
    return condition ? evaluate(*condition, lessonData, numbers).value : 1;
}

std::vector<FilledText> explanationOf(const Lesson& lesson, const LessonData& lessonData, const Numbers& numbers)
{
    std::vector<FilledText> paragraphs;
    bool settled = false;
    for (const Paragraph& paragraph : lesson.explanation) {
        if (paragraph.otherwise && settled)
            continue;
        // If a condition is unknown, neither its paragraph nor its "else" is shown.
        const double truth = truthOf(paragraph.condition, lessonData, numbers);
        settled = truth != 0;
        if (const auto filled = filledIn(paragraph.text, lessonData, numbers); filled && std::abs(truth) > 0)
            paragraphs.push_back(*filled);
    }
    return paragraphs;
}

std::optional<AskedQuestion> askedFrom(const Question& question, const LessonData& lessonData, const Numbers& numbers)
{
    const auto filledOrEmpty = [&](const Text& text) {
        return filledIn(text, lessonData, numbers).value_or(FilledText());
    };
    AskedQuestion asked{.key = question.key,
                        .kind = question.kind,
                        .ask = filledOrEmpty(question.ask),
                        .choices = transformed(question.choices, filledOrEmpty),
                        .answer = question.answer ? evaluate(*question.answer, lessonData, numbers)
                                                  : Amount{NAN, question.like.unit, question.like.percent},
                        .within = question.within,
                        .points = question.points,
                        .hint = filledOrEmpty(question.hint),
                        .solution = filledOrEmpty(question.solution)};
    const double truth = truthOf(question.condition, lessonData, numbers);
    if (asked.ask.empty() || std::ranges::any_of(asked.choices, &FilledText::empty) || truth == 0 || std::isnan(truth))
        return std::nullopt;
    asked.answer.value = withoutRoundingError(asked.answer.value);
    if (asked.kind == QuestionKind::Choice && !isChoiceNumber(asked.answer.value, asked.choices.size()))
        asked.answer.value = NAN;
    for (const Mistake& mistake : question.mistakes)
        if (const Amount wrong = evaluate(mistake.value, lessonData, numbers); wrong.known())
            asked.mistakes.push_back({withoutRoundingError(wrong.value), filledOrEmpty(mistake.remark)});
    return asked;
}

void addOnce(std::vector<std::string>& lines, const std::string& line)
{
    if (std::ranges::count(lines, line) == 0)
        lines.push_back(line);
}

void addProvenance(std::vector<std::string>& sentences, const Run& run, bool recorded)
{
    constexpr std::string_view provenanceMark = "How it was made: ";
    if (!run.launches.empty()) {
        const Environment& environment = run.launches.front().environment;
        addOnce(sentences, fmt::format("{} on {} with {} on {}.", recorded ? "Recorded" : "Measured here",
                                       environment.started.substr(0, environment.started.find('T')),
                                       environment.mpiName(), environment.processor));
    } else if (recorded) {
        addOnce(sentences, fmt::format("Recorded by {}.", run.tool));
    }
    for (const std::string& line : run.log)
        if (line.starts_with(provenanceMark))
            for (const std::string& sentence : split(replaced(line.substr(provenanceMark.size()), ". ", ".\n"), '\n'))
                addOnce(sentences, sentence);
}

/// A sentence that holds for only some of the benchmarks names them.
std::vector<std::string> provenanceOfRuns(const LessonData& lessonData)
{
    std::vector<std::string> sentences;
    std::vector<std::string> benchmarks;
    std::map<std::string, std::vector<std::string>> benchmarksBySentence;
    for (const auto& run : lessonData.runs) {
        const std::string benchmark = run->series.empty() ? run->tool : run->series.front().benchmark;
        addOnce(benchmarks, benchmark);
        std::vector<std::string> own;
        addProvenance(own, *run, lessonData.recorded);
        for (const std::string& sentence : own) {
            addOnce(sentences, sentence);
            addOnce(benchmarksBySentence[sentence], benchmark);
        }
    }
    for (std::string& sentence : sentences)
        if (const auto& named = benchmarksBySentence[sentence]; named.size() < benchmarks.size())
            sentence = fmt::format("For {}: {}", joined(named, " and "), sentence);
    return sentences;
}

std::string provenanceOfProgram(const recording::Recording& program)
{
    return fmt::format("Recorded by {}: {} on {} of {}.", program.tool,
                       program.program.empty() ? "a program" : program.program, counted(program.size, "rank", "ranks"),
                       counted(program.hostCount(), "host", "hosts"));
}

std::vector<std::string> cautionsOf(const Lesson& lesson, const LessonData& lessonData)
{
    constexpr double notableDrift = 1.5;
    std::vector<std::string> cautions;
    if (lessonData.isIncomplete())
        cautions.emplace_back("The run is incomplete, so its values may be based on few samples.");
    if (lessonData.curvesByName.size() < lesson.curves.size())
        cautions.emplace_back("Some of the lesson's curves were not measured. What it says about them is left out.");
    if (lessonData.program && !lessonData.program->loadBalance)
        cautions.emplace_back(
            "The load balance of this program is not known, because a rank is missing or several threads call MPI.");
    if (lessonData.program && !lessonData.program->recording->isComplete())
        cautions.emplace_back("The program did not finish, so the recording covers only a part of its run.");
    double drift = 1;
    for (const auto& [name, measured] : lessonData.curvesByName) {
        drift = std::max(drift, measured.curve.drift.ratio);
        if (measured.disturbed())
            addOnce(cautions, "Some times scatter widely, or have few samples. Close other programs and run it again, "
                              "or open a recording.");
        // On a recording's slow links, ranks mostly wait for the link and not for a core.
        if (measured.oversubscribed && !std::isfinite(lessonData.linkBytesPerSecond))
            addOnce(cautions, "There were more ranks than cores, so these times measure the scheduler as well as MPI.");
    }
    // A plot of the samples shows the drift itself.
    if (drift > notableDrift && !lesson.hasPlot(Plot::Kind::Samples))
        cautions.push_back(fmt::format(
            "The machine's speed varied by a factor of {:.1f} during the run. Another run may give other values.",
            drift));
    return cautions;
}

} // namespace

std::string provenanceOf(const Run& run, bool recorded)
{
    std::vector<std::string> sentences;
    addProvenance(sentences, run, recorded);
    return joined(sentences, " ");
}

LessonData lessonDataFor(const Lesson& lesson, std::vector<Run> runs, const Recording* recording,
                         std::shared_ptr<const schedule::Schedule> scheduled,
                         std::shared_ptr<const recording::Recording> program)
{
    LessonData lessonData{.recorded = recording != nullptr,
                          .linkBytesPerSecond = recording != nullptr ? recording->linkBytesPerSecond : NAN,
                          .schedule = std::move(scheduled)};
    if (program)
        lessonData.program = std::make_shared<const recording::Breakdown>(recording::breakdownOf(std::move(program)));
    if (lessonData.schedule)
        lessonData.profile = profileOf(lesson, runs);
    for (Run& whole : runs) {
        const std::size_t index = lessonData.runs.size();
        const auto run = lessonData.runs.emplace_back(std::make_shared<const Run>(std::move(whole)));
        const std::vector<Curve> curves = summarise(*run);
        const bool oversubscribed = std::ranges::count(diagnose(*run, curves), "oversubscribed", &Finding::id) > 0;
        for (const CurveName& name : lesson.curves) {
            std::vector<SeriesIndex> matches;
            for (std::size_t series = 0; series < curves.size(); ++series)
                if (fits(run->series[series], index, name))
                    matches.push_back({index, series});
            if (matches.empty() || lessonData.curvesByName.contains(name.name))
                continue;
            std::ranges::stable_sort(matches, {},
                                     [&](const SeriesIndex& place) { return run->series[place.series].ranks; });
            const Curve& curve = curves[matches.back().series];
            lessonData.curvesByName[name.name] = {matches,
                                                  run,
                                                  curve,
                                                  fitCurve(curve),
                                                  fitCurve(curve, {Model::Weighted}),
                                                  fitCurve(curve, {Model::Ols}),
                                                  oversubscribed};
        }
    }
    for (const auto& [name, measured] : lessonData.curvesByName)
        if (!lessonData.messageTimes && whyNotMessageTime(measured.curve, measured.piecewise).empty())
            lessonData.messageTimes = messageTimesOf(measured);
    return lessonData;
}

LessonText lessonTextFor(const Lesson& lesson, const LessonData& lessonData)
{
    Numbers numbers;
    for (const auto& [name, formula] : lesson.numbers)
        numbers[name] = evaluate(formula, lessonData, numbers);
    std::vector<std::string> provenance = provenanceOfRuns(lessonData);
    if (lessonData.program)
        provenance.push_back(provenanceOfProgram(*lessonData.program->recording));
    LessonText lessonText{joined(provenance, " "), cautionsOf(lesson, lessonData),
                          evaluate(lesson.predicted, lessonData, numbers), explanationOf(lesson, lessonData, numbers)};
    for (std::size_t index = 0; index < lesson.questions.size(); ++index) {
        auto asked = askedFrom(lesson.questions[index], lessonData, numbers);
        // Where solutions are withheld, the questions must not depend on whether the file holds the answers.
        if (!asked || (!asked->answer.known() && asked->kind != QuestionKind::FreeText && !lesson.withholdsSolutions))
            continue;
        asked->number = static_cast<int>(index) + 1;
        lessonText.questions.push_back(std::move(*asked));
    }
    return lessonText;
}

FilledText compareWithPrediction(std::optional<double> predicted, const Amount& result)
{
    constexpr double close = 1.25;
    constexpr double closeShare = 0.1;
    if (!predicted)
        return result.known() ? FilledText{"The answer to the opening question is ", format(result), "."}
                              : FilledText{"These measurements do not give the value that you were asked to predict."};
    FilledText filled = {"You predicted ", format({*predicted, result.unit, result.percent})};
    if (!result.known()) {
        filled.emplace_back(", but these measurements do not give that value.");
        return filled;
    }
    const double ratio = *predicted / result.value;
    const char* side = *predicted > result.value ? "high" : "low";
    const bool comparable = !result.percent && *predicted > 0 && result.value > 0;
    const bool near =
        *predicted == result.value || (result.percent ? std::abs(*predicted - result.value) <= closeShare
                                                      : comparable && ratio <= close && ratio >= 1 / close);
    std::string remark = fmt::format(": your prediction was too {}.", side);
    if (near)
        remark = ": your prediction was close.";
    else if (comparable)
        remark = fmt::format(": your prediction was too {} by a factor of {}.", side,
                             formatDigits(std::max(ratio, 1 / ratio)));
    filled.insert(filled.end(), {", and the result is ", format(result), remark});
    return filled;
}

} // namespace mpilens::lessons
