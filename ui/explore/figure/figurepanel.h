// The figure's settings, beside the plot: its title, layout, axes and the look of each curve.
#pragma once

#include "ui/explore/store.h"

#include <QScrollArea>

class QFormLayout;

namespace mpilens
{

class FigurePanel : public QScrollArea
{
    Q_OBJECT

public:
    explicit FigurePanel(Store& store);

signals:
    /// A zoom would hide the range.
    void rangeTyped();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addLayoutRows(QFormLayout& form);
    void addToggle(QFormLayout& form, const char* name, const QString& caption, bool FigureSettings::* setting);
    QWidget* newAxisRows(AxisRole role);
    QWidget* newCurveRows();
    void editSettings(const std::function<void(FigureSettings&)>& change);
    /// Calls `refresh` with each new presentation, while the panel is in view.
    void keepUpToDate(std::function<void(const Presentation&)> refresh);
    void refreshAll();

    Store& m_store;
    std::vector<std::function<void(const Presentation&)>> m_refreshers;
};

} // namespace mpilens
