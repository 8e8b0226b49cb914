// The File menu: opening, saving and exporting.
#pragma once

#include <QMenu>

namespace mpilens
{

class ExplorePage;
class MainWindow;

class FileMenu : public QMenu
{
    Q_OBJECT

public:
    explicit FileMenu(MainWindow& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addOpening();
    void addWriting();
    void chooseFiles();
    void chooseFolder();
    void showHistory();
    void saveRunAs();
    void exportFigure();
    void exportData();
    void makeReport();
    void remember(const QString& path);
    void listRecent();
    /// Asks for a name, and shows whatever `write` throws.
    void writeTo(const QString& title, const QString& filters, const std::function<void(const std::string&)>& write);

    MainWindow& m_window;
    ExplorePage& m_page;
    QMenu* m_recent = nullptr;
    QStringList m_justUsed; ///< Newest first, and not yet in the settings.
};

} // namespace mpilens
