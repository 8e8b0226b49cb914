#include "core/lessons/lesson.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/lessons/experiment.h"
#include "core/lessons/sections.h"

#include <algorithm>

namespace mpilens::lessons
{
namespace
{

using Words = std::vector<std::string>;

constexpr std::size_t longestLesson = 100'000;
constexpr std::size_t mostOfAKind = 32;

Words wordsOf(std::string_view text)
{
    Words words = split(text, ' ');
    std::erase(words, "");
    return words;
}

std::string plainFileName(const std::string& name)
{
    if (name.starts_with('.') || name.find_first_of("/\\:") != std::string::npos)
        throw InputError("'{}' is not a plain file name. Put the file beside the lesson, and name it without a folder.",
                         name);
    return name;
}

class LessonReader
{
public:
    Lesson read(std::string_view text)
    {
        using Read = void (LessonReader::*)();
        static const std::map<std::string, Read> readers = {{"", &LessonReader::head},
                                                            {"intro", &LessonReader::intro},
                                                            {"code", &LessonReader::code},
                                                            {"experiment", &LessonReader::experiment},
                                                            {"recording", &LessonReader::recording},
                                                            {"schedule", &LessonReader::scheduled},
                                                            {"curves", &LessonReader::curves},
                                                            {"numbers", &LessonReader::numbers},
                                                            {"predict", &LessonReader::predict},
                                                            {"plot", &LessonReader::plot},
                                                            {"explain", &LessonReader::explain},
                                                            {"question", &LessonReader::question}};
        std::map<std::string, std::size_t> seen;
        try {
            for (const Section& section : sectionsOf(text)) {
                m_section = section;
                m_line = section.line;
                if (!readers.contains(section.name))
                    throw InputError(
                        "there is no section [{}]. Use intro, code, experiment, recording, schedule, curves, "
                        "numbers, predict, plot, explain or question.",
                        section.name);
                const bool repeats =
                    section.name == "recording" || section.name == "plot" || section.name == "question";
                if (++seen[section.name] > (repeats ? mostOfAKind : 1))
                    throw InputError("there is one [{}] too many.", section.name);
                (this->*readers.at(section.name))();
            }
            for (const char* name : {"predict", "plot", "explain", "question"})
                if (!seen.contains(name))
                    throw InputError("the lesson ends without [{}].", name);
            if (m_lesson.experiments.empty() && m_lesson.recordings.empty())
                throw InputError("the lesson ends without an [experiment] or a [recording].");
        } catch (const InputError& error) {
            throw LineError(m_line, error.what());
        }
        return std::move(m_lesson);
    }

private:
    SectionFields fields() { return {m_section, m_line}; }
    void allow(const Words& keys) { fields().allow(keys, {"run"}); }
    bool has(const std::string& key) { return fields().has(key); }
    std::string value(const std::string& key) { return fields().value(key); }

    void define(const Field& field)
    {
        m_line = field.line;
        const std::string& name = field.key;
        if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") != std::string::npos ||
            name.front() <= '9' || name == "and" || name == "or" || name == "not")
            throw InputError("'{}' is not a valid name. Use a lower-case letter, and then letters, digits and _.",
                             name);
        if (m_scope.curves.contains(name) || m_scope.numbers.contains(name))
            throw InputError("the name '{}' is taken.", name);
    }

    void head()
    {
        const std::string version = value("lesson");
        if (version != "1" && version != std::to_string(lessonVersion))
            throw InputError(
                "this mpilens reads lessons up to version {}, and the file is version {}. Use a newer mpilens.",
                lessonVersion, version);
        allow({"lesson", "title", "solutions"});
        m_lesson.title = value("title");
        m_lesson.withholdsSolutions = has("solutions") && indexIn({"shown", "withheld"}, value("solutions")) == 1;
    }

    void code()
    {
        const std::string lines = joined(m_section.fields, "\n", &Field::value);
        const auto first = lines.find_first_not_of('\n');
        if (first != std::string::npos)
            m_lesson.code = lines.substr(first, lines.find_last_not_of('\n') + 1 - first);
    }

    void intro()
    {
        for (const Field& field : m_section.fields)
            m_lesson.intro.push_back(field.value);
    }

    void experiment()
    {
        constexpr std::size_t mostRuns = 8;
        allow({"run"});
        for (const Field& field : m_section.fields) {
            m_line = field.line;
            if (m_lesson.experiments.size() == mostRuns)
                throw InputError("an experiment has at most {} runs.", mostRuns);
            m_lesson.experiments.push_back(readExperiment(field.value));
        }
    }

    void recording()
    {
        allow({"label", "files", "link"});
        std::string label = value("label");
        // Saved progress names a recording by its label.
        while (std::ranges::count(m_lesson.recordings, label, &Recording::label) > 0)
            label += fmt::format(" ({})", m_lesson.recordings.size() + 1);
        Recording& added = m_lesson.recordings.emplace_back(Recording{label});
        for (const std::string& name : wordsOf(value("files")))
            added.files.push_back(plainFileName(name));
        if (has("link"))
            added.linkBytesPerSecond = readConstant(value("link"), bandwidthUnit);
    }

    void scheduled()
    {
        Words keys = {"file"};
        for (const Option& option : schedule::typedOptions())
            keys.push_back(option.name);
        allow(keys);
        m_lesson.scheduleFile = plainFileName(value("file"));
        for (const Option& option : schedule::typedOptions()) {
            if (!has(option.name))
                continue;
            m_lesson.scheduleCosts.set(option.name, value(option.name));
            m_lesson.scheduleCosts = checked(schedule::typedOptions(), m_lesson.scheduleCosts);
        }
    }

    void curves()
    {
        for (const Field& field : m_section.fields) {
            define(field);
            const Words parts = split(field.value, '|');
            if (parts.size() != 2 || parts.front().empty())
                throw InputError("write a curve as 'name: its label | benchmark=pingpong mode=ssend'.");
            if (m_lesson.curves.size() == mostOfAKind)
                throw InputError("a lesson names at most {} curves.", mostOfAKind);
            CurveName& curve = m_lesson.curves.emplace_back(CurveName{field.key, parts.front()});
            for (const std::string& trait : wordsOf(parts.back())) {
                const auto equals = trait.find('=');
                if (equals == std::string::npos)
                    throw InputError("'{}' is not SETTING=VALUE.", trait);
                curve.traits[trait.substr(0, equals)] = trait.substr(equals + 1);
            }
            m_scope.curves.insert(field.key);
        }
    }

    void numbers()
    {
        for (const Field& field : m_section.fields) {
            define(field);
            m_lesson.numbers.emplace_back(field.key, readFormula(field.value, m_scope));
            m_scope.numbers[field.key] = m_lesson.numbers.back().second.like;
        }
    }

    void predict()
    {
        allow({"ask", "answer"});
        m_lesson.predictionAsk = value("ask");
        m_lesson.predicted = readFormula(value("answer"), m_scope);
    }

    void plot()
    {
        // In the order of Plot::Kind.
        static const Words kinds = {"sizes",    "ranks",      "samples", "histogram",
                                    "timeline", "playground", "diagram", "program"};
        static const std::vector<Words> keysOfKinds = {{"curves", "show", "models"},
                                                       {"curves", "show", "size"},
                                                       {"curves", "size"},
                                                       {"curves", "size"},
                                                       {},
                                                       {"curves"},
                                                       {"curves", "pattern", "size", "ranks"},
                                                       {"view"}};
        const std::size_t kind = has("kind") ? indexIn(kinds, value("kind")) : 0;
        Words keys = keysOfKinds[kind];
        keys.insert(keys.end(), {"kind", "title"});
        allow(keys);
        Plot& added = m_lesson.plots.emplace_back(Plot{static_cast<Plot::Kind>(kind), value("title")});
        if (added.kind == Plot::Kind::Timeline && m_lesson.scheduleFile.empty())
            throw InputError("a timeline needs a [schedule] above it.");
        for (const std::string& name : std::ranges::count(keys, "curves") > 0 ? wordsOf(value("curves")) : Words()) {
            if (!m_scope.curves.contains(name))
                throw InputError("there is no curve '{}'. Name it above, under [curves].", name);
            added.curves.push_back(name);
        }
        if (added.kind > Plot::Kind::Ranks && added.curves.size() > 1)
            throw InputError("a plot of kind {} shows one curve.", kinds[kind]);
        for (const std::string& word : wordsOf(has("show") ? value("show") : "time bandwidth")) {
            indexIn({"time", "bandwidth", "rate", "residuals", "caches", "link", "textbook", "linear"}, word);
            added.show.insert(word);
        }
        for (const std::string& word : has("models") ? wordsOf(value("models")) : Words())
            if (const auto model = static_cast<Model>(indexIn(modelNames, word));
                std::ranges::count(added.models, model) == 0)
                added.models.push_back(model);
        if (std::ranges::count(keys, "size") > 0)
            added.bytes = static_cast<Bytes>(readConstant(value("size"), sizeUnit));
        if (added.kind == Plot::Kind::Diagram)
            diagram(added);
        if (added.kind == Plot::Kind::Program) {
            added.view = has("view") ? value("view") : "ranks";
            indexIn({"ranks", "calls", "sites", "course", "messages", "peers"}, added.view);
        }
    }

    void diagram(Plot& added)
    {
        const Words names = transformed(patterns(), &DiagramPattern::name);
        added.pattern = names[indexIn(names, value("pattern"))];
        const double ranks = has("ranks") ? readConstant(value("ranks"), plainUnit) : added.ranks;
        if (ranks < 2 || ranks > mostDiagramRanks)
            throw InputError("a diagram has 2 to {} ranks.", mostDiagramRanks);
        added.ranks = static_cast<int>(ranks);
    }

    void explain()
    {
        bool mayFollow = false;
        for (const Field& field : m_section.fields) {
            m_line = field.line;
            std::string_view words = field.value;
            Paragraph& paragraph = m_lesson.explanation.emplace_back();
            paragraph.otherwise = words.starts_with("else:") || words.starts_with("else if ");
            if (paragraph.otherwise && !mayFollow)
                throw InputError("'else' needs a paragraph with 'if' just above it.");
            if (paragraph.otherwise)
                words = trimmed(words.substr(std::string_view("else:").size()));
            if (field.value.starts_with("if ") || field.value.starts_with("else if ")) {
                const auto colon = words.find(':');
                if (colon == std::string_view::npos)
                    throw InputError("a colon must end the condition.");
                paragraph.condition = readCondition(trimmed(words.substr(2, colon - 2)), m_scope);
                words = trimmed(words.substr(colon + 1));
            }
            mayFollow = paragraph.condition.has_value();
            paragraph.text = readText(words, m_scope);
        }
    }

    void question()
    {
        Question added = readQuestion(fields(), m_scope, m_lesson.withholdsSolutions);
        while (std::ranges::count(m_lesson.questions, added.key, &Question::key) > 0)
            added.key += '+';
        m_lesson.questions.push_back(std::move(added));
    }

    Lesson m_lesson;
    Scope m_scope;
    Section m_section;
    int m_line = 1;
};

} // namespace

bool Lesson::hasAnswers() const
{
    return !withholdsSolutions || std::ranges::all_of(questions, [](const Question& question) {
        return question.answer || question.kind == QuestionKind::FreeText;
    });
}

bool Lesson::hasPlot(Plot::Kind kind) const
{
    return std::ranges::count(plots, kind, &Plot::kind) > 0;
}

Lesson readLesson(std::string_view text, const std::string& source)
{
    try {
        if (text.size() > longestLesson)
            throw LineError(1,
                            fmt::format("a lesson has at most {} characters. Is this the right file?", longestLesson));
        Lesson lesson = LessonReader().read(text);
        lesson.source = source;
        return lesson;
    } catch (const LineError& error) {
        throw InputError("{}:{}: {}", source, error.line, error.what());
    }
}

} // namespace mpilens::lessons
