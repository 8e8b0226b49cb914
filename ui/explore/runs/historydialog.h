// Searches the runs made in the past, to open them or run one again.
#pragma once

#include "core/launch/historyindex.h"

#include <QDialog>

class QLabel;
class QLineEdit;

namespace mpilens
{

class TextTableView;

class HistoryDialog : public QDialog
{
    Q_OBJECT

public:
    explicit HistoryDialog(QWidget* parent);

    bool settled() const { return m_settled; }

signals:
    void openWanted(const QStringList& paths);
    void repeatWanted(const QString& path);

private:
    /// A few at a time, so that the newest show at once.
    void readFrom(const std::shared_ptr<HistoryIndex>& index, std::size_t first);
    void showMatches();
    void showProblem(const std::string& problem);
    QStringList chosenPaths() const;

    QLineEdit* m_search;
    TextTableView* m_table;
    QLabel* m_count;
    std::vector<PastRun> m_runs;
    QStringList m_listed; ///< The path of each row.
    bool m_settled = false;
};

} // namespace mpilens
