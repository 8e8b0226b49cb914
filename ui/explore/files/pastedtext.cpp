#include "ui/explore/files/pastedtext.h"

#include "core/base/error.h"
#include "core/launch/datapath.h"
#include "ui/parts/plaintext.h"

#include <QDateTime>
#include <QDir>
#include <QTemporaryFile>

#include <algorithm>

namespace mpilens
{

std::string keepPastedText(const std::string& text)
{
    const QDir folder(qt(runsFolder()));
    folder.mkpath(".");
    // A workspace copies the file under this name, so it must differ from those of other machines too.
    QTemporaryFile file(
        folder.filePath("pasted-" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss") + "-XXXXXX.txt"));
    if (!file.open() || file.write(text.data(), std::ssize(text)) != std::ssize(text) || !file.flush())
        throw RunError("the pasted text could not be stored in {}: {}. Save it as a file, and open that.", runsFolder(),
                       file.errorString().toStdString());
    file.setAutoRemove(false);
    return file.fileName().toStdString();
}

std::string nextPastedTitle(const Workspace& workspace)
{
    for (int number = 1;; ++number)
        if (std::string title = fmt::format("{} {}", pastedTextName, number);
            std::ranges::count(workspace.entries, title, &Entry::title) == 0)
            return title;
}

} // namespace mpilens
