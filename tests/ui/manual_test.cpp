// The built-in manual: reaching it from Help, its links and pictures, and its search.
#include "tests/ui/window.h"
#include "ui/manual/manualview.h"

#include <QTextTable>
#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

class Manual : public testing::Test, public test::Window
{
protected:
    Manual() { trigger("Manual"); }

    ManualView& view() { return find<ManualView>(); }

    std::vector<QTextCharFormat> formatsOnPage()
    {
        std::vector<QTextCharFormat> formats;
        for (QTextBlock block = view().document()->begin(); block.isValid(); block = block.next())
            for (auto part = block.begin(); !part.atEnd(); ++part)
                formats.push_back(part.fragment().charFormat());
        return formats;
    }
};

} // namespace

TEST(ManualAnchors, AreThoseOfGitHub)
{
    EXPECT_EQ(anchorOf("The site's own flags"), "the-sites-own-flags");
    EXPECT_EQ(anchorOf("MPI_Init, I/O and non-blocking calls"), "mpi_init-io-and-non-blocking-calls");
}

TEST_F(Manual, EachPageOfTheWindowHasItsOwnPage)
{
    EXPECT_TRUE(view().isVisible());
    QStringList shown = {view().page().path};
    EXPECT_EQ(shown.front(), ":/manual/README.md");
    auto& tabs = find<QTabBar>("pages");
    for (int index = 0; index < tabs.count(); ++index) {
        tabs.setCurrentIndex(index);
        trigger("Help for This Page");
        EXPECT_FALSE(shown.contains(view().page().path))
            << "correct manualPages in mainwindow.cpp for " << tabs.tabText(index).toStdString();
        shown << view().page().path;
    }
}

TEST_F(Manual, EveryLinkLeadsToItsHeadingAndEveryPictureFits)
{
    std::map<QString, QStringList> anchors;
    std::vector<std::pair<QString, QUrl>> links;
    int pictures = 0;
    for (const ManualPage& page : readManual()) {
        view().setPage(page);
        for (QTextBlock block = view().document()->begin(); block.isValid(); block = block.next())
            if (block.blockFormat().headingLevel() > 0)
                anchors[page.path] << anchorOf(block.text());
        for (const QTextCharFormat& format : formatsOnPage()) {
            if (const QUrl link(format.anchorHref()); format.isAnchor() && link.isRelative())
                links.emplace_back(page.path, link);
            if (!format.isImageFormat())
                continue;
            ++pictures;
            EXPECT_THAT(format.toImageFormat().width(), testing::AllOf(testing::Gt(100), testing::Lt(view().width())))
                << format.toImageFormat().name().toStdString();
        }
    }
    EXPECT_GE(pictures, 1);
    EXPECT_GE(links.size(), anchors.size());
    for (const auto& [from, link] : links) {
        const QString to = link.path().isEmpty() ? from : QDir::cleanPath(QFileInfo(from).path() + '/' + link.path());
        const bool found = anchors.contains(to) && (!link.hasFragment() || anchors[to].contains(link.fragment()));
        EXPECT_TRUE(found || !to.endsWith(".md"))
            << from.toStdString() << " links to " << link.toString().toStdString();
    }
}

TEST_F(Manual, ATableAfterACodeBlockHasOneLineOfHeadings)
{
    view().setPage({.markdown = "```\ncode\n```\n\n| Answer | Means |\n|---|---|\n| a | b |\n"});
    const auto* table = qobject_cast<QTextTable*>(view().document()->rootFrame()->childFrames().value(0));
    ASSERT_NE(table, nullptr);
    const QTextBlock heading = table->cellAt(0, 0).firstCursorPosition().block();
    EXPECT_EQ(heading.text(), "Answer");
    EXPECT_EQ(heading.begin().fragment().charFormat().fontWeight(), QFont::Bold);
}

TEST_F(Manual, ALinkScrollsToItsHeadingAndBackReturns)
{
    const ManualPage longest =
        std::ranges::max(readManual(), {}, [](const auto& page) { return page.markdown.size(); });
    const QString heading = QRegularExpression("(?s).*\n## ([^\n]+)").match(longest.markdown).captured(1).remove('`');
    view().verticalScrollBar()->setValue(120);
    emit view().anchorClicked(QUrl(QString(longest.path).remove(":/manual/") + '#' + anchorOf(heading)));
    settle();
    EXPECT_EQ(view().textCursor().block().text(), heading);
    EXPECT_TRUE(view().viewport()->rect().contains(view().cursorRect()));
    click("manualBack");
    EXPECT_EQ(view().page().path, ":/manual/README.md");
    EXPECT_EQ(view().verticalScrollBar()->value(), 120);
}

TEST_F(Manual, SearchShowsAPageWithTheWord)
{
    type("manualSearch", "MPI_THREAD_multiple");
    EXPECT_EQ(view().textCursor().selectedText(), "MPI_THREAD_MULTIPLE");
    type("manualSearch", "qqqq");
    const auto& pages = find<QListWidget>("manualPages");
    for (int row = 0; row < pages.count(); ++row)
        EXPECT_TRUE(pages.isRowHidden(row));
}

} // namespace mpilens
