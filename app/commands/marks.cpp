// mpilens handout and mpilens marks: sets a lesson as homework, and marks what students hand in.
#include "core/lessons/marks.h"
#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/lessons/extraction.h"
#include "core/lessons/studentcopy.h"
#include "core/view/learn/markstext.h"

namespace mpilens
{
namespace
{

int writeHandout(const Arguments& arguments)
{
    const Settings& options = arguments.userOptions;
    if (arguments.operands.size() != 1)
        throw InputError("give one lesson: a .lesson file, or the number of a built-in one.");
    if (!options.has("output"))
        throw InputError("give the name of the copy with -o, such as -o homework.lesson.");
    const lessons::Library library = gui::lessonLibrary();
    const std::string source = library.lessonPath(arguments.operands.front());
    const std::string output = options.text("output");
    if (options.has("with-solutions")) {
        lessons::saveLecturerCopy(library, source, output);
        fmt::print(stderr, "Wrote {}, with its answers and solutions.\n", printable(output));
    } else {
        const auto notes = lessons::saveStudentCopy(library, source, output);
        fmt::print(stderr, "Wrote {}. {}\n", printable(output), printable(joined(notes, " ")));
    }
    return Done;
}

int showMarks(const Arguments& arguments)
{
    const Settings& options = arguments.userOptions;
    if (arguments.operands.empty())
        throw InputError("no file was named. Give the folder of the files that students handed in.");
    const lessons::Library library = gui::lessonLibrary();
    const std::string lesson = options.has("lesson") ? library.lessonPath(options.text("lesson")) : "";
    const std::string csv = options.has("csv") ? options.text("csv") : "";
    if (csv == "-" && options.has("json"))
        throw InputError("--json and --csv - would both write to standard output. Give --csv a file.");
    std::vector ignored = {lesson};
    if (extensionOf(csv) == ".csv")
        ignored.push_back(csv);
    const auto files = lessons::submissionFiles(arguments.operands, ignored);
    if (!csv.empty() && csv != "-") {
        requireOutputIsNoInput(csv, files);
        requireOutputIsNoInput(csv, {&lesson, 1});
    }

    const lessons::Marks marks = lessons::markSubmissions(library, lesson, files);
    if (!marks.lesson)
        throw InputError("{} Name your copy of the lesson with --lesson FILE.", marks.whyNoLesson);
    if (csv == "-")
        fmt::print("{}", learn::marksCsv(marks));
    else
        fmt::print("{}", options.has("json") ? learn::marksJson(marks) : learn::marksText(marks));
    std::fflush(stdout);
    if (!csv.empty() && csv != "-")
        writeFile(csv, learn::marksCsv(marks));
    if (options.has("extract"))
        fmt::print(stderr, "Wrote the runs and plots of {} to {}.\n",
                   counted(lessons::extractSubmissions(marks, options.text("extract")), "submission", "submissions"),
                   printable(options.text("extract")));
    return Done;
}

} // namespace

Command handoutCommand()
{
    return makeCommand(
        "handout", "Write a copy of a lesson for students, without its answers", "LESSON",
        {{.name = "output", .help = "The file to write.", .letter = 'o', .placeholder = "FILE"},
         {.name = "with-solutions",
          .type = OptionType::Flag,
          .help = "Write the whole lesson instead, to edit it. LESSON may be the number of a built-in one."}},
        writeHandout);
}

Command marksCommand()
{
    return makeCommand(
        "marks", "Mark the homework that students handed in, against each one's own runs", "FOLDER...",
        {{.name = "lesson",
          .help = "Your copy of the lesson, with its answers, or the number of a built-in one. Default: the lesson "
                  "that most "
                  "files are for, among those built in and those in your lessons folder.",
          .placeholder = "FILE"},
         {.name = "csv",
          .help = "Also save the marks and all answers for a spreadsheet. - prints them in place of the table.",
          .placeholder = "FILE"},
         {.name = "extract",
          .help = "Also save each student's runs and plots, in a new folder inside this one.",
          .placeholder = "FOLDER"},
         {.name = "json", .type = OptionType::Flag, .help = "Print JSON."}},
        showMarks);
}

} // namespace mpilens
