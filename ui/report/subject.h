// What a report is about.
#pragma once

#include "ui/explore/state/workspace.h"
#include "ui/schedule/inquiry.h"

namespace mpilens
{

struct Subject {
    std::string title;   ///< Empty for the usual one.
    Workspace workspace; ///< Its shown series, and its maps of pairs.
    schedule::Inquiry schedule;
    bool masks = false; ///< Host and user names are replaced.
};

} // namespace mpilens
