#include "core/lessons/lessontext.h"

#include "core/analysis/diagnose.h"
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

std::optional<AskedQuestion> questionOf(const Lesson& lesson, const LessonData& lessonData, const Numbers& numbers)
{
    for (const Question& question : lesson.questions) {
        const auto ask = filledIn(question.ask, lessonData, numbers);
        const auto solution = filledIn(question.solution, lessonData, numbers);
        const Amount answer = evaluate(question.answer, lessonData, numbers);
        if (ask && solution && answer.known() && std::abs(truthOf(question.condition, lessonData, numbers)) > 0)
            return AskedQuestion{*ask, answer, question.within,
                                 filledIn(question.hint, lessonData, numbers).value_or(FilledText()), *solution};
    }
    return std::nullopt;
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
            addOnce(sentences, line.substr(provenanceMark.size()));
}

std::vector<std::string> cautionsOf(const Lesson& lesson, const LessonData& lessonData)
{
    constexpr double notableDrift = 1.5;
    std::vector<std::string> cautions;
    if (std::ranges::any_of(lessonData.runs, [](const auto& run) {
            return !run->launches.empty() && run->ending() != Ending::Complete;
        }))
        cautions.emplace_back("The run is incomplete, so its values may be based on few samples.");
    if (lessonData.curvesByName.size() < lesson.curves.size())
        cautions.emplace_back("Some of the lesson's curves were not measured. What it says of them is left out.");
    double drift = 1;
    for (const auto& [name, measured] : lessonData.curvesByName) {
        drift = std::max(drift, measured.curve.drift.ratio);
        if (measured.disturbed())
            addOnce(cautions, "Some times scatter widely, or have few samples. Close other programs and run it again, "
                              "or open a recording.");
        if (measured.oversubscribed)
            addOnce(cautions, "There were more ranks than cores, so these times measure the scheduler as well as MPI.");
    }
    if (drift > notableDrift)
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
                         std::shared_ptr<const schedule::Schedule> scheduled)
{
    LessonData lessonData{.recorded = recording != nullptr,
                          .linkBytesPerSecond = recording != nullptr ? recording->linkBytesPerSecond : NAN,
                          .schedule = std::move(scheduled)};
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
    return lessonData;
}

LessonText lessonTextFor(const Lesson& lesson, const LessonData& lessonData)
{
    Numbers numbers;
    for (const auto& [name, formula] : lesson.numbers)
        numbers[name] = evaluate(formula, lessonData, numbers);
    std::vector<std::string> provenance;
    for (const auto& run : lessonData.runs)
        addProvenance(provenance, *run, lessonData.recorded);
    return {joined(provenance, " "), cautionsOf(lesson, lessonData), evaluate(lesson.predicted, lessonData, numbers),
            explanationOf(lesson, lessonData, numbers), questionOf(lesson, lessonData, numbers)};
}

FilledText compareWithPrediction(std::optional<double> predicted, const Amount& result)
{
    constexpr double close = 1.25;
    constexpr double closeShare = 0.1;
    if (!predicted)
        return result.known() ? FilledText{"The value that you were asked to predict is ", format(result), "."}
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
        remark = ": well predicted.";
    else if (comparable)
        remark = fmt::format(": your prediction was too {} by a factor of {}.", side,
                             formatDigits(std::max(ratio, 1 / ratio)));
    filled.insert(filled.end(), {", and the result is ", format(result), remark});
    return filled;
}

Mark mark(const AskedQuestion& question, std::string_view typed)
{
    const Amount& answer = question.answer;
    const Amount given{readAnswer(typed, answer), answer.unit, answer.percent};
    const double leeway = question.within * (answer.percent ? 1 : std::abs(answer.value));
    if (std::abs(given.value - answer.value) <= leeway || format(given) == format(answer))
        return {true, "Right."};
    const double off = std::max(given.value / answer.value, answer.value / given.value);
    const auto about = [&](double factor) { return std::abs(off / factor - 1) <= question.within; };
    const bool hasBytes = answer.unit == bandwidthUnit || answer.unit == sizeUnit;
    std::string remark = fmt::format("{} is too {}.", format(given), given.value > answer.value ? "high" : "low");
    if (about(1e3) || about(1e6))
        remark += " The digits are right: check the units' prefixes.";
    else if (about(8) && hasBytes)
        remark += " It is off by a factor of 8: bits or bytes?";
    return {false, remark};
}

} // namespace mpilens::lessons
