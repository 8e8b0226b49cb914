// Each view of a recording: a figure, a table and notes.
#pragma once

#include "core/view/figure/figure.h"
#include "core/view/recording/analysis.h"
#include "core/view/schedule/cells.h"

namespace mpilens::recording
{

using schedule::Audience;

struct Section {
    Figure figure; ///< Without panels, its note says why there is nothing to show.
    TextTable table;
    std::size_t leftColumns = 1;          ///< The columns of the table that hold text.
    std::vector<std::string> conclusions; ///< The page has these beside every view.
    std::vector<std::string> notes;
};

/// "Call sites".
std::string headingOf(View view);
Section sectionOf(const Analysis& analysis, View view, Audience audience);

/// The parts of sectionOf.
Figure figureOf(const Analysis& analysis, View view);
TextTable tableOf(const Analysis& analysis, View view, Audience audience);

struct PeerTraffic {
    int from = 0;
    int to = 0;
    Flow flow;
};

/// The most bytes first. Either end may have counted a message: the target of a one-sided call counts none.
std::vector<PeerTraffic> trafficOf(const Recording& recording);

struct CourseSlice {
    double start = 0;
    double leastShare = 0; ///< Of a rank's time that is in MPI.
    double meanShare = 0;
    double mostShare = 0;
    double bytesPerSecond = 0; ///< That all ranks send.
};

/// In the slices of the rank that has the widest. Empty if the recording has no course.
std::vector<CourseSlice> courseOf(const Recording& recording);

} // namespace mpilens::recording
