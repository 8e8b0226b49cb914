// A class's marks as a table, as CSV, as JSON, and one student's as rich text.
#pragma once

#include "core/base/text.h"
#include "core/lessons/marks.h"

namespace mpilens::learn
{

/// "Latency: 28 of 30 files are marked. 3 need a look, and 28 answers are left to read."
std::string marksSummary(const lessons::Marks& marks);
/// A row for each submission, in the same order.
TextTable marksTable(const lessons::Marks& marks);
/// The summary, the table and each file's notes, for a terminal.
std::string marksText(const lessons::Marks& marks);
/// Also holds each answer as it was given. A spreadsheet takes none of a student's text for a formula.
std::string marksCsv(const lessons::Marks& marks);
std::string marksJson(const lessons::Marks& marks);
std::string submissionHtml(const lessons::MarkedSubmission& marked);

} // namespace mpilens::learn
