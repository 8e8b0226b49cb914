// Where mpilens keeps what it stores for the user.
#pragma once

#include <QStandardPaths>

#include <string>

namespace mpilens
{

inline std::string dataPath(const std::string& name)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() + "/mpilens/" + name;
}

/// The folder for runs that are not given a file name.
inline std::string runsFolder()
{
    return dataPath("runs");
}

} // namespace mpilens
