// Every list of hosts follows what 'mpilens host' does in a terminal.
#include "tests/ui/window.h"
#include "ui/hosts/hostcombobox.h"
#include "ui/hosts/hostsdialog.h"
#include "ui/parts/notice.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

class HostLists : public testing::Test, public test::Window
{
protected:
    void saveInTerminal(const std::string& name, const std::string& directory = "/scratch")
    {
        ASSERT_EQ(sandbox.mpilens({"host", "add", name, "--directory", directory, "--replace"}).status, 0);
    }

    void removeInTerminal(const std::string& name) { ASSERT_EQ(sandbox.mpilens({"host", "remove", name}).status, 0); }

    static bool soon(const std::function<bool()>& condition) { return test::waitUntil(condition, 10); }
};

} // namespace

TEST_F(HostLists, AnAddedHostAppearsInEveryForm)
{
    saveInTerminal("alpha");
    for (const auto& [name, list] : {std::pair{"Explore", "where"}, {"Accept", "acceptWhere"}, {"Tune", "tuneWhere"}}) {
        window->showPage(name);
        const auto& box = find<QComboBox>(list);
        EXPECT_TRUE(soon([&] { return box.findText("alpha") > 0; })) << name;
        EXPECT_EQ(box.currentText(), "This machine");
    }
    trigger("Record a Program");
    EXPECT_GT(find<QComboBox>("host", QApplication::activeModalWidget()).findText("alpha"), 0);
}

TEST_F(HostLists, AChosenHostThatIsRemovedIsMarkedAndNotReplacedByThisMachine)
{
    saveInTerminal("alpha");
    saveInTerminal("beta");
    auto& box = find<HostComboBox>("where");
    ASSERT_TRUE(soon([&] { return box.findText("beta") > 0; }));
    choose("where", "beta");
    removeInTerminal("alpha");
    removeInTerminal("beta");
    EXPECT_TRUE(soon([&] { return box.currentText() == "beta (not saved)"; }));
    EXPECT_EQ(box.findText("alpha"), -1);
    EXPECT_EQ(box.host(), "beta");
}

TEST_F(HostLists, TheDialogShowsAHostThatIsAddedChangedOrRemoved)
{
    saveInTerminal("alpha");
    HostsDialog dialog("alpha", &*window);
    dialog.show();
    saveInTerminal("beta");
    saveInTerminal("alpha", "/work");
    EXPECT_TRUE(soon([&] { return find<QLineEdit>("directory", &dialog).text() == "/work"; }));
    EXPECT_EQ(find<QListWidget>({}, &dialog).count(), 2);
    removeInTerminal("alpha");
    EXPECT_TRUE(soon([&] { return dialog.chosen().empty(); }));
    EXPECT_EQ(find<QListWidget>({}, &dialog).count(), 1);
}

TEST_F(HostLists, TheDialogKeepsEditsAndWarnsOfAnotherChange)
{
    saveInTerminal("alpha");
    HostsDialog dialog("alpha", &*window);
    dialog.show();
    find<QLineEdit>("directory", &dialog).setText("/typed");
    saveInTerminal("alpha", "/work");
    EXPECT_TRUE(soon([&] { return find<Notice>({}, &dialog).message().startsWith("alpha was changed"); }));
    EXPECT_EQ(find<QLineEdit>("directory", &dialog).text(), "/typed");
    find<QPushButton>("remedy", &dialog).click();
    EXPECT_EQ(find<QLineEdit>("directory", &dialog).text(), "/work");
}

} // namespace mpilens
