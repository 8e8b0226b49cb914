// The text of a file, of standard input, or of something built in.
#pragma once

#include "core/formats/open.h"
#include "core/view/workspace/snapshot.h"

#include <QFile>

namespace mpilens
{

/// Throws InputError.
inline std::string sourceText(const std::string& path)
{
    QFile resource(QString::fromStdString(path));
    return isBuiltIn(path) && resource.open(QIODevice::ReadOnly) ? resource.readAll().toStdString() : loadText(path);
}

} // namespace mpilens
