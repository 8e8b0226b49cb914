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

constexpr int lessonVersion = 1;
constexpr std::size_t longestLesson = 100'000;
constexpr std::size_t mostOfAKind = 32;

Words wordsOf(std::string_view text)
{
    Words words = split(text, ' ');
    std::erase(words, "");
    return words;
}

std::size_t indexIn(const Words& choices, const std::string& word)
{
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end())
        throw InputError("'{}' is not one of {}.", word, joined(choices, ", "));
    return found - choices.begin();
}

std::string plainFileName(const std::string& name)
{
    if (name.starts_with('.') || name.find_first_of("/\\:") != std::string::npos)
        throw InputError("'{}' is not a plain file name. Put the file beside the lesson, and name it without a folder.",
                         name);
    return name;
}

double constantOf(const std::string& text, Unit unit)
{
    const Amount amount = evaluate(readFormula(text, {}), {}, {});
    if (amount.unit != unit || !amount.known() || amount.value < 0 || amount.value >= 1e15)
        throw InputError("'{}' is not {}.", text, nameOf(unit));
    return amount.value;
}

class LessonReader
{
public:
    Lesson read(std::string_view text)
    {
        using Read = void (LessonReader::*)();
        static const std::map<std::string, Read> readers = {{"", &LessonReader::head},
                                                            {"intro", &LessonReader::intro},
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
                    throw InputError("there is no section [{}]. Use intro, experiment, recording, schedule, curves, "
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
    void allow(const Words& keys)
    {
        std::set<std::string> seen;
        for (const Field& field : m_section.fields) {
            m_line = field.line;
            indexIn(keys, field.key);
            if (field.value.empty())
                throw InputError("'{}' has no value.", field.key);
            if (!seen.insert(field.key).second && field.key != "run")
                throw InputError("'{}' is given twice.", field.key);
        }
    }

    bool has(const std::string& key) const { return std::ranges::count(m_section.fields, key, &Field::key) > 0; }

    /// Later errors are reported at the line of this key.
    const std::string& value(const std::string& key)
    {
        const auto found = std::ranges::find(m_section.fields, key, &Field::key);
        m_line = found == m_section.fields.end() ? m_section.line : found->line;
        if (found == m_section.fields.end())
            throw InputError("'{}:' is missing{}.", key,
                             m_section.name.empty() ? " at the top" : " from [" + m_section.name + "]");
        return found->value;
    }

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

    Text textOf(std::string_view words) const
    {
        Text text;
        for (auto open = words.find('{'); open != std::string_view::npos; open = words.find('{')) {
            const auto close = words.find('}', open);
            if (close == std::string_view::npos)
                throw InputError("a {{ is not closed.");
            text.emplace_back(std::string(words.substr(0, open)));
            text.emplace_back(readFormula(words.substr(open + 1, close - open - 1), m_scope));
            words.remove_prefix(close + 1);
        }
        text.emplace_back(std::string(words));
        return text;
    }

    Formula conditionOf(std::string_view text) const
    {
        Formula condition = readFormula(text, m_scope);
        if (condition.like.unit != plainUnit)
            throw InputError("'{}' is {}, not a condition. Compare it with something, or use known(...).", text,
                             nameOf(condition.like.unit));
        return condition;
    }

    void head()
    {
        if (value("lesson") != std::to_string(lessonVersion))
            throw InputError("this mpilens reads 'lesson: {}', and the file is version {}. Use a newer mpilens.",
                             lessonVersion, value("lesson"));
        allow({"lesson", "title"});
        m_lesson.title = value("title");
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
        Recording& added = m_lesson.recordings.emplace_back(Recording{value("label")});
        for (const std::string& name : wordsOf(value("files")))
            added.files.push_back(plainFileName(name));
        if (has("link"))
            added.linkBytesPerSecond = constantOf(value("link"), bandwidthUnit);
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
        static const Words kinds = {"sizes", "ranks", "samples", "histogram", "timeline", "playground", "diagram"};
        static const std::vector<Words> keysOfKinds = {{"curves", "show", "models"},
                                                       {"curves", "show", "size"},
                                                       {"curves", "size"},
                                                       {"curves", "size"},
                                                       {},
                                                       {"curves"},
                                                       {"curves", "pattern", "size", "ranks"}};
        const std::size_t kind = has("kind") ? indexIn(kinds, value("kind")) : 0;
        Words keys = keysOfKinds[kind];
        keys.insert(keys.end(), {"kind", "title"});
        allow(keys);
        Plot& added = m_lesson.plots.emplace_back(Plot{static_cast<Plot::Kind>(kind), value("title")});
        if (added.kind == Plot::Kind::Timeline && m_lesson.scheduleFile.empty())
            throw InputError("a timeline needs a [schedule] above it.");
        for (const std::string& name : added.kind == Plot::Kind::Timeline ? Words() : wordsOf(value("curves"))) {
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
            added.bytes = static_cast<Bytes>(constantOf(value("size"), sizeUnit));
        if (added.kind == Plot::Kind::Diagram)
            diagram(added);
    }

    void diagram(Plot& added)
    {
        const Words names = transformed(patterns(), &DiagramPattern::name);
        added.pattern = names[indexIn(names, value("pattern"))];
        const double ranks = has("ranks") ? constantOf(value("ranks"), plainUnit) : added.ranks;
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
                paragraph.condition = conditionOf(trimmed(words.substr(2, colon - 2)));
                words = trimmed(words.substr(colon + 1));
            }
            mayFollow = paragraph.condition.has_value();
            paragraph.text = textOf(words);
        }
    }

    void question()
    {
        allow({"if", "ask", "answer", "within", "hint", "solution"});
        Question& added = m_lesson.questions.emplace_back();
        if (has("if"))
            added.condition = conditionOf(value("if"));
        added.ask = textOf(value("ask"));
        added.answer = readFormula(value("answer"), m_scope);
        if (has("within"))
            added.within = constantOf(value("within"), plainUnit);
        if (added.within >= 1)
            throw InputError("'within' must be a percentage below 100%, such as 10%.");
        if (has("hint"))
            added.hint = textOf(value("hint"));
        added.solution = textOf(value("solution"));
    }

    Lesson m_lesson;
    Scope m_scope;
    Section m_section;
    int m_line = 1;
};

} // namespace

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
