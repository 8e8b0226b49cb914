#include "ui/manual/manualpages.h"

#include <QDir>
#include <QDirIterator>
#include <QRegularExpression>

namespace mpilens
{
namespace
{

ManualPage readManualPage(const QString& path)
{
    QFile file(path);
    const QString markdown = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    static const QRegularExpression heading("^# (.+)$", QRegularExpression::MultilineOption);
    const QString title = heading.match(markdown).captured(1).remove('`');
    return {path, title.isEmpty() ? QFileInfo(path).completeBaseName() : title, markdown};
}

/// The rows of a table of pages come before links in the text, since a table gives the intended order.
QStringList pagesLinkedFrom(const ManualPage& page)
{
    static const QRegularExpression inTable(R"(^\|[^|\n]*\]\(([^)#]+\.md))", QRegularExpression::MultilineOption);
    static const QRegularExpression anywhere(R"(\]\(([^)#]+\.md))");
    QStringList paths;
    for (const QRegularExpression* link : {&inTable, &anywhere})
        for (const QRegularExpressionMatch& match : link->globalMatch(page.markdown))
            paths << QDir::cleanPath(QFileInfo(page.path).path() + '/' + match.captured(1));
    return paths;
}

} // namespace

std::vector<ManualPage> readManual()
{
    QStringList unread;
    for (QDirIterator files(":/manual/docs", {"*.md"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
        unread << files.next();
    unread.sort();
    std::vector<ManualPage> pages = {readManualPage(":/manual/README.md")};
    for (std::size_t index = 0; index < pages.size(); ++index) {
        for (const QString& path : pagesLinkedFrom(pages[index]))
            if (unread.removeOne(path))
                pages.push_back(readManualPage(path));
        if (index + 1 == pages.size() && !unread.isEmpty())
            pages.push_back(readManualPage(unread.takeFirst()));
    }
    return pages;
}

QString anchorOf(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w\- ])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

} // namespace mpilens
