#include "ui/learn/library.h"

#include "core/launch/datapath.h"
#include "ui/parts/sourcetext.h"

#include <QDir>

namespace mpilens::learn
{

lessons::Library lessonLibrary()
{
    lessons::Library library{.text = sourceText, .folder = dataPath("lessons")};
    for (const QDir& folder : {QDir(":/recordings"), QDir(":/lessons")})
        for (const QString& name : folder.entryList(QDir::Files))
            library.builtIn.push_back(folder.filePath(name).toStdString());
    return library;
}

} // namespace mpilens::learn
