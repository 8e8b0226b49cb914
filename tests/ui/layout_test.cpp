// Windows stay on the screen, notices move nothing, and the run form folds away.
#include "tests/ui/logs.h"
#include "tests/ui/window.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/parts/notice.h"
#include "ui/parts/pathfield.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

class Layout : public testing::Test, public test::Window
{
protected:
    static bool isOnScreen(const QWidget& widget)
    {
        return widget.screen()->availableGeometry().contains(widget.geometry());
    }

    QRect placeOf(const QWidget& widget)
    {
        settle();
        return {widget.mapTo(&*window, QPoint()), widget.size()};
    }

    void startAgain()
    {
        window.emplace().show();
        std::ignore = QTest::qWaitForWindowExposed(&*window);
    }
};

} // namespace

TEST_F(Layout, AWindowFromALargerScreenReopensWithinThisOne)
{
    window->setGeometry(200, 100, 1500, 1100);
    window->close();
    startAgain();
    EXPECT_TRUE(isOnScreen(*window));
    EXPECT_GT(window->width(), 1200);
}

TEST_F(Layout, ASmallWindowReopensAsItWas)
{
    window->setGeometry(100, 80, 1000, 640);
    window->close();
    startAgain();
    EXPECT_EQ(window->size(), QSize(1000, 640));
}

TEST_F(Layout, APageScrollsOnlyIfItCannotFit)
{
    click("example");
    click("exampleSchedule");
    const auto& area = *window->centralWidget()->findChild<QScrollArea*>({}, Qt::FindDirectChildrenOnly);
    window->resize(1276, 684);
    for (const char* name : {"Explore", "Schedule", "Learn", "Accept", "Trend", "Tune"}) {
        window->showPage(name);
        settle();
        EXPECT_EQ(area.verticalScrollBar()->maximum() + area.horizontalScrollBar()->maximum(), 0) << name;
    }
    window->showPage("Explore");
    window->resize(600, 340);
    EXPECT_TRUE(test::waitUntil([&] { return area.horizontalScrollBar()->maximum() > 0; }, 10));
    EXPECT_EQ(window->size(), QSize(600, 340));
}

TEST_F(Layout, ADialogLargerThanTheScreenShrinksOrScrolls)
{
    QDialog dialog(&*window);
    auto* content = new QLabel("text");
    (new QVBoxLayout(&dialog))->addWidget(content);
    dialog.resize(3000, 2000);
    dialog.show();
    std::ignore = QTest::qWaitForWindowExposed(&dialog);
    EXPECT_TRUE(isOnScreen(dialog));
    EXPECT_EQ(dialog.findChild<QScrollArea*>(), nullptr);

    content->setMinimumHeight(2000);
    EXPECT_TRUE(test::waitUntil([&] { return dialog.findChild<QScrollArea*>() != nullptr && isOnScreen(dialog); }, 10));
    EXPECT_TRUE(content->isVisible());
}

TEST_F(Layout, NoticesMoveNothingAndDoNotCoverEachOther)
{
    drop({sandbox.write("a.log", test::osuLog())});
    const QRect plot = placeOf(page().plot());
    const QRect form = placeOf(page().runPanel().form());
    drop({sandbox.write("empty.log", "")});
    window->notice().say("A message from a menu");
    find<Notice>("runNotice").say("A message about the form");
    EXPECT_EQ(placeOf(page().plot()), plot);
    EXPECT_EQ(placeOf(page().runPanel().form()), form);
    EXPECT_TRUE(page().notice().isVisible());
    EXPECT_TRUE(window->rect().contains(placeOf(page().notice())));
    EXPECT_FALSE(placeOf(page().notice()).intersects(placeOf(window->notice())));
    EXPECT_TRUE(window->notice().isAncestorOf(window->childAt(placeOf(window->notice()).center())));
}

TEST_F(Layout, ANoticeDoesNotFollowToAnotherPage)
{
    trigger("Copy Figure");
    ASSERT_TRUE(window->notice().isVisible());
    window->showPage("Trend");
    EXPECT_FALSE(window->notice().isVisible());
}

TEST_F(Layout, TheFoldedFormGivesItsRoomToTheListAndStaysFolded)
{
    const int formHeight = placeOf(page().runPanel().form()).height();
    const int listHeight = placeOf(find<QWidget>("runs")).height();
    click("more");
    click("foldForm");
    EXPECT_TRUE(test::waitUntil([&] { return find<QWidget>("runs").height() >= listHeight + formHeight; }, 10));
    EXPECT_TRUE(find<QWidget>("run").isVisible());

    startAgain();
    EXPECT_FALSE(page().runPanel().form().isVisible());
    click("example");
    settle();
    trigger("Run Again");
    EXPECT_TRUE(page().runPanel().form().isVisible());
}

TEST_F(Layout, RunStartsTheFormOfThePageInFront)
{
    window->showPage("Accept");
    for (QAction* action : window->findChildren<QAction*>())
        if (action->shortcut() == QKeySequence("Ctrl+R"))
            action->trigger();
    EXPECT_TRUE(test::waitUntil([&] { return find<Notice>("acceptNotice").message().contains("reference"); }, 10));
    EXPECT_EQ(window->pageName(), "Accept");
}

TEST_F(Layout, APathFieldTakesWildcardsAndTheHomeFolder)
{
    const std::vector written = {sandbox.write("n1.out", ""), sandbox.write("n2.out", "")};
    sandbox.write("n3.log", "");
    const PathField field("paths", "Paths", {}, PathField::FilesOrFolder);
    auto& line = find<QLineEdit>("paths", &field);
    line.setText(QString::fromStdString(sandbox.path("n*.out")));
    EXPECT_EQ(field.paths(), written);
    line.setText("~/none-such*");
    EXPECT_THAT(field.paths(), testing::ElementsAre(QDir::homePath().toStdString() + "/none-such*"));
}

} // namespace mpilens
