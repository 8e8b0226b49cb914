// The MPI library that a site's launcher and modules stand for, and whether a program has loaded that one.
#pragma once

#include "core/result/environment.h"

namespace mpilens
{

struct SiteMpi {
    std::string name;                 ///< "Open MPI 4.1.4"; empty if it is not known.
    std::vector<std::string> folders; ///< Its library is in or below one of these; none if that is not known.

    bool holds(const std::string& library) const;
    /// Whether a file, of which nothing else is known, is this library.
    bool isFileOf(const std::string& library) const;
    /// Such as "Intel MPI 2021.17 in /opt/intel/lib".
    std::string text() const;
    /// Empty if the library that was loaded may be this one. Otherwise it names both, in a clause that follows "the
    /// engine".
    std::string mismatchWith(const Environment& loaded) const;
};

} // namespace mpilens
