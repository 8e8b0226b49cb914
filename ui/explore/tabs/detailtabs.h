// The tabs under the plot. Only the one in view is kept up to date.
#pragma once

#include "ui/explore/store.h"

#include <QTabWidget>

class QPlainTextEdit;

namespace mpilens
{

class CompareTab;
class FindingsTab;
class FitTab;
class IoTab;
class KernelsTab;
class RankingTab;
class SamplesTab;
class TextTableView;

class DetailTabs : public QTabWidget
{
    Q_OBJECT

public:
    enum Tab {
        FitIndex,
        FindingsIndex,
        TableIndex,
        SamplesIndex,
        CompareIndex,
        EnvironmentIndex,
        LogIndex,
        KernelsIndex,
        IoIndex,
        RankingIndex
    };

    explicit DetailTabs(Store& store, QWidget* parent = nullptr);

    void showSamples(Bytes bytes);
    /// The title of the current tab, without its count.
    QString tabName() const;
    void showTab(const QString& name);

signals:
    /// A tab with plots of its own has appeared.
    void roomWanted();

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();

    Store& m_store;
    FitTab* m_fit;
    FindingsTab* m_findings;
    TextTableView* m_table;
    SamplesTab* m_samples;
    CompareTab* m_compare;
    TextTableView* m_environment;
    QPlainTextEdit* m_log;
    KernelsTab* m_kernels;
    IoTab* m_io;
    RankingTab* m_ranking;
    bool m_hadOddRun = false;
};

} // namespace mpilens
