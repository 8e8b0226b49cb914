// The File menu: opening, saving and exporting.
#pragma once

#include "ui/explore/explorepage.h"

#include <QMenu>

namespace mpilens
{

class FileMenu : public QMenu
{
    Q_OBJECT

public:
    FileMenu(ExplorePage& page, QWidget* parent);

private:
    void chooseFiles();
    void chooseFolder();
    void saveAs();
    void exportFigure();
    void exportData();
    void remember(const QString& path);
    void listRecent();
    /// Asks for a name, and shows whatever `write` throws beside the plot.
    void writeTo(const QString& title, const QString& filters, const std::function<void(const std::string&)>& write);

    ExplorePage& m_page;
    QMenu* m_recent = nullptr;
};

} // namespace mpilens
