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

/// Where runs go that are not given a name.
inline std::string runsFolder()
{
    return dataPath("runs");
}

} // namespace mpilens
