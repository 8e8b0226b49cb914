// A student's work on one lesson, as it is kept between sessions and as it is handed in. docs/file-format.md has the
// format.
#pragma once

#include "core/lessons/library.h"

namespace mpilens::lessons
{

constexpr int submissionVersion = 1;
constexpr std::size_t maxSubmissionBytes = 64 * mebibyte;
inline const std::string submissionExtension = ".mpianswers";

struct GivenAnswer {
    std::string key;   ///< See Question::key.
    int number = 0;    ///< Of the question, in the student's copy.
    std::string asked; ///< The wording that the student saw, with its values.
    std::string text;  ///< As typed, or the number of the choice. Empty if there is no answer.
    bool checked = false;
    bool solutionShown = false; ///< The solution was shown before the answer was found.

    bool operator==(const GivenAnswer&) const = default;
};

struct SavedPlot {
    std::string title;
    std::string png;

    bool operator==(const SavedPlot&) const = default;
};

struct Submission {
    std::string lessonTitle;
    std::string name;
    std::string studentId;
    std::string saved;                     ///< In ISO 8601, by the student's clock.
    std::optional<std::string> prediction; ///< As typed. It is empty if it was skipped.
    Measurements measurements;
    std::vector<GivenAnswer> answers;
    std::vector<SavedPlot> plots;
    bool finished = false; ///< For the list of lessons. Marking ignores it.
    bool edited = false;   ///< Set on reading: the file's checksum is not that of its contents.

    /// The answer to the question as it is now worded; an empty one if there is none. Free text also counts if the
    /// question's values have changed since.
    GivenAnswer answerTo(const AskedQuestion& question) const;
    /// Answers to the same question with other values are kept, for when the student goes back to those.
    void setAnswer(GivenAnswer answer);

    bool operator==(const Submission&) const = default;
};

/// What is handed in of the work so far: an answer for each question that is asked, and no folder names.
Submission handedIn(Submission progress, std::span<const AskedQuestion> questions);

/// Throws InputError if it would be too large to read again.
std::string submissionText(const Submission& submission);
/// Throws InputError naming `source` and the cause.
Submission readSubmission(std::string_view text, const std::string& source);

} // namespace mpilens::lessons
