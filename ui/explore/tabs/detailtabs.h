// The tabs under the plot. Only the one in view is kept up to date.
#pragma once

#include "ui/explore/tabs/tabs.h"

#include <QTabWidget>

namespace mpilens
{

class SamplesTab;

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
        ArrivalsIndex,
        RankingIndex,
        ScalingIndex
    };

    explicit DetailTabs(Store& store);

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
    SamplesTab* m_samples;
    std::vector<DetailTab> m_tabs; ///< In the order of the tabs' indices.
    bool m_hadOddRun = false;
};

} // namespace mpilens
