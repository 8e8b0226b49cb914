// The small JSON files in which mpilens keeps hosts and batch jobs. Each has a format version.
#pragma once

#include "core/plan/option.h"

#include <QJsonObject>

namespace mpilens
{

constexpr int storedVersion = 1;

/// Empty if there is no such file. Throws InputError if it is damaged or newer, so that it is never overwritten.
QJsonObject readStored(const std::string& path);
/// All or nothing. Throws InputError or RunError.
void writeStored(const std::string& path, QJsonObject object);

QJsonObject storedFrom(const Settings& settings);
Settings settingsFromStored(const QJsonValue& value);

inline std::string textOf(const QJsonValue& value)
{
    return value.toString().toStdString();
}

} // namespace mpilens
