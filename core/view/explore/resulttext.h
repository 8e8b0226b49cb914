// What the Explore page and a report say, as rich text or table cells.
#pragma once

#include "core/base/text.h"
#include "core/view/explore/presentation.h"
#include "core/view/text/fittext.h"

namespace mpilens
{

std::string fitHtml(const Curve& curve, const Fit& fit);
/// What the findings share, the evidence of each, and their advice.
std::string findingsHtml(const FindingGroup& group, bool nameSeries);
std::string verdictsHtml(std::span<const BaselineComparison> comparisons);
std::string differencesHtml(std::span<const BaselineComparison> comparisons);

/// Label and value of a run's file and of one launch. The first row is an empty heading.
TextTable environmentTable(const Entry& entry, int launch, bool withNoteAndCommand = true);

/// A row for each of the presentation's ranked series.
TextTable rankingTable(const Presentation& presentation);
/// Which of them stand out.
std::string rankingText(const Presentation& presentation);

// These are about the current series or run.
std::vector<ParameterRow> headlineOf(const Presentation& presentation);
std::string fitTabHtml(const Presentation& presentation);
TextTable currentEnvironment(const Presentation& presentation);
/// Its warnings, and the start of what the launcher printed.
std::string logText(const Run& run);

/// The reader's warnings that say that rows or tables of the file were not read.
std::vector<std::string> unreadPartsOf(const Run& run);
/// Names the current series. A legend calls a run's only series by the run's title, so this adds its name and ranks.
std::string headlineNameOf(const Presentation& presentation);
/// What its times mean, and with which MPI library and transport they were measured.
std::string headlineMeaningOf(const Presentation& presentation);
/// The group under which a long list shows a series. That of an IMB or OSU table has the tool's own name for the test.
std::string listGroupOf(const Series& series);

} // namespace mpilens
