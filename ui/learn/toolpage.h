// The playground or the diagram outside any lesson, with a choice of the ping-pong that it works from.
#pragma once

#include "core/analysis/fit.h"
#include "core/launch/backgroundtask.h"
#include "ui/learn/learnpage.h"

class QComboBox;
class QLabel;

namespace mpilens::learn
{

class ToolPage : public QWidget
{
    Q_OBJECT

public:
    using Feed = std::function<void(const Curve&, const Fit&)>;

    /// Takes over `tool`, and calls `feed` with each ping-pong that is chosen.
    ToolPage(const QString& title, QWidget* tool, Feed feed, OpenRuns openRuns);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Pingpong {
        std::string label;
        std::string provenance;
        Curve curve;
        Fit fit;
    };

    static std::vector<Pingpong> pingpongsOf(const std::vector<std::shared_ptr<const Run>>& open);
    void choose(int index);

    QWidget* m_tool;
    Feed m_feed;
    OpenRuns m_openRuns;
    std::optional<std::vector<std::shared_ptr<const Run>>> m_offeredRuns;
    std::vector<Pingpong> m_pingpongs;
    QComboBox* m_choice;
    QLabel* m_provenance;
    LatestOnlyJob m_reading;
};

} // namespace mpilens::learn
