// The Learn page: a list of lessons and tools, beside the one that is chosen.
#pragma once

#include <QWidget>

#include <functional>
#include <memory>
#include <vector>

namespace mpilens
{
struct Run;
}

namespace mpilens::learn
{

/// The runs that are ticked on the Explore page, whose ping-pongs the tools offer.
using OpenRuns = std::function<std::vector<std::shared_ptr<const Run>>()>;

class LearnPage : public QWidget
{
    Q_OBJECT

public:
    explicit LearnPage(OpenRuns openRuns, QWidget* parent = nullptr);

signals:
    /// The files behind a lesson's plots, to be opened on the Explore page.
    void exploreWanted(const QStringList& paths);

private:
    OpenRuns m_openRuns;
};

} // namespace mpilens::learn
