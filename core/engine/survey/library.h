// Which MPI library this process has loaded, and how its environment tunes it.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mpilens
{

/// The first line of MPI_Get_library_version. This and libraryPath() also work before MPI has started.
std::string libraryVersion();
/// With links resolved. It is empty if MPI is linked statically.
std::string libraryPath();

/// See Environment::layer and Environment::transports.
std::string messagingLayer();
std::vector<std::string> loadedTransports();

/// The variables that tune MPI, and those that mpilens asks for, without secrets. The values are those of the first
/// call, which must come before MPI starts and sets some itself.
const std::map<std::string, std::string>& tuningVariables();

} // namespace mpilens
