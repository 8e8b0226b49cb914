#include "core/lessons/studentcopy.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/loadtext.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

namespace mpilens::lessons
{
namespace
{

void addNumberNames(const Formula& formula, std::set<std::string>& names)
{
    if (formula.kind == Formula::Kind::Number)
        names.insert(formula.name);
    for (const Formula& operand : formula.operands)
        addNumberNames(operand, names);
}

/// Those that the parts which a student sees depend on.
std::set<std::string> visibleNumbers(const Lesson& lesson)
{
    std::set<std::string> names;
    const auto add = [&](const Text& text, const std::optional<Formula>& condition = {}) {
        if (condition)
            addNumberNames(*condition, names);
        for (const auto& part : text)
            if (const auto* formula = std::get_if<Formula>(&part))
                addNumberNames(*formula, names);
    };
    addNumberNames(lesson.predicted, names);
    for (const Paragraph& paragraph : lesson.explanation)
        add(paragraph.text, paragraph.condition);
    for (const Question& question : lesson.questions) {
        add(question.ask, question.condition);
        add(question.hint);
        std::ranges::for_each(question.choices, add);
    }
    for (const auto& [name, formula] : std::views::reverse(lesson.numbers))
        if (names.contains(name))
            addNumberNames(formula, names);
    return names;
}

bool isSameFormula(const Formula& one, const Formula& other)
{
    return one.kind == other.kind && one.name == other.name && one.curves == other.curves &&
           (one.kind != Formula::Kind::Constant || one.like.value == other.like.value) &&
           std::ranges::equal(one.operands, other.operands, isSameFormula);
}

/// Whether a text that students see prints the answer's own formula.
bool printsAnswer(const Lesson& lesson, const Question& question)
{
    const auto prints = [&](const Text& text) {
        return std::ranges::any_of(text, [&](const auto& part) {
            return std::holds_alternative<Formula>(part) && isSameFormula(std::get<Formula>(part), *question.answer);
        });
    };
    const auto printsInQuestion = [&](const Question& any) { return prints(any.ask) || prints(any.hint); };
    return question.kind == QuestionKind::Number && question.answer &&
           (isSameFormula(lesson.predicted, *question.answer) ||
            std::ranges::any_of(lesson.questions, printsInQuestion) ||
            std::ranges::any_of(lesson.explanation, prints, &Paragraph::text));
}

/// Nothing if a student may not see it.
std::string visibleLines(const Section& section, const Field& field, const std::set<std::string>& numbers)
{
    static const std::set<std::string> withheld = {"answer", "wrong", "within", "solution", "unit"};
    if (section.name == "code")
        return field.value + '\n';
    if (field.key.empty())
        return fmt::format("{}{}{}\n", &field == section.fields.data() ? "" : "\n",
                           field.value.starts_with('[') ? " " : "", field.value);
    if ((section.name == "question" && withheld.contains(field.key)) ||
        (section.name == "numbers" && !numbers.contains(field.key)))
        return "";
    return field.key + ": " + field.value + '\n';
}

/// A lesson with answers is what marking needs, and may hold hours of work.
void writeKeepingAnswers(const std::string& output, const std::string& text)
{
    bool hasAnswers = false;
    if (std::error_code absent; std::filesystem::is_regular_file(output, absent))
        problemOf([&] {
            const std::string earlier = loadText(output);
            hasAnswers =
                earlier != text && std::ranges::any_of(sectionsOf(earlier), [](const Section& section) {
                    return std::ranges::count(section.fields, "answer", &Field::key) > 0 && section.name == "question";
                });
        });
    if (hasAnswers)
        throw InputError("{} is a lesson with answers, and would be replaced. Choose another name, or delete it first.",
                         output);
    writeFile(output, text);
}

} // namespace

std::string studentCopyOf(std::string_view text, const std::string& source)
{
    const Lesson lesson = readLesson(text, source);
    const auto numbers = visibleNumbers(lesson);
    std::string copy = fmt::format("lesson: {}\ntitle: {}\nsolutions: withheld\n", lessonVersion, lesson.title);
    auto question = lesson.questions.begin();
    for (const Section& section : sectionsOf(text)) {
        if (section.name.empty())
            continue;
        copy += fmt::format("{}[{}]\n", copy.ends_with("\n\n") ? "" : "\n", section.name);
        for (const Field& field : section.fields)
            copy += visibleLines(section, field, numbers);
        if (section.name != "question")
            continue;
        if (question->kind == QuestionKind::Number)
            copy += "unit: " + unitWord(question->like) + '\n';
        ++question;
    }
    return copy;
}

std::vector<std::string> saveStudentCopy(const Library& library, const std::string& source, const std::string& output)
{
    const std::string text = library.text(source);
    const Lesson lesson = readLesson(text, source);
    std::vector<std::string> names = {lesson.scheduleFile};
    for (const Recording& recording : lesson.recordings)
        names.insert(names.end(), recording.files.begin(), recording.files.end());
    std::erase(names, "");
    std::vector<std::string> inputs = {source};
    std::set<std::string> ownFiles;
    for (const std::string& name : names)
        if (!library.isBuiltIn(inputs.emplace_back(library.pathOf(lesson, name))))
            ownFiles.insert(name);
    requireOutputIsNoInput(output, inputs);
    writeKeepingAnswers(output, studentCopyOf(text, source));

    std::vector<std::string> notes = {
        "The answers and solutions are left out. Students still see the explanation and the hints."};
    for (std::size_t index = 0; index < lesson.questions.size(); ++index)
        if (printsAnswer(lesson, lesson.questions[index]))
            notes.push_back(fmt::format(
                "The text that students see prints the answer to question {}. Change that text or the question.",
                index + 1));
    if (library.isBuiltIn(source))
        notes.emplace_back("This lesson is built in, so every student also has it with its solutions. For marked "
                           "homework, change the questions in a copy of your own.");
    if (!ownFiles.empty())
        notes.push_back(fmt::format("Students also need these files, in the same folder: {}.",
                                    joined(std::vector(ownFiles.begin(), ownFiles.end()), ", ")));
    return notes;
}

void saveLecturerCopy(const Library& library, const std::string& source, const std::string& output)
{
    const std::string text = library.text(source);
    readLesson(text, source);
    requireOutputIsNoInput(output, {&source, 1});
    writeKeepingAnswers(output, text);
}

} // namespace mpilens::lessons
