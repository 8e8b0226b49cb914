// The sentences on one series' history, with a button under each change.
#pragma once

#include "core/analysis/trend/trend.h"

#include <QScrollArea>

namespace mpilens
{

class ChangeList : public QScrollArea
{
    Q_OBJECT

public:
    ChangeList();

    /// `notes` are about all the files.
    void setTrend(const SeriesTrend& trend, std::span<const std::string> notes);

signals:
    /// An index into FoundChanges::changes.
    void comparisonWanted(std::size_t change);
};

} // namespace mpilens
