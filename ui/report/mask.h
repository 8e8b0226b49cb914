// Takes the names of hosts and users out of what a report is made from. Working on the inputs leaves our own words
// and all numbers alone, whatever a host is called.
#pragma once

#include "ui/report/subject.h"

namespace mpilens
{

/// Hosts become host1, host2..., users and Slurm accounts user1..., and paths lose their folders.
Subject masked(Subject subject);

} // namespace mpilens
