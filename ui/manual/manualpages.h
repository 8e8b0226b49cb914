// The pages of the built-in manual: README.md and the Markdown files under docs/.
#pragma once

#include <QString>

#include <vector>

namespace mpilens
{

struct ManualPage {
    QString path; ///< In Qt's resources.
    QString title;
    QString markdown;
};

/// README.md comes first. The others follow in the order in which links lead to them, and then by path.
std::vector<ManualPage> readManual();

/// The name by which a link refers to a heading, as on GitHub.
QString anchorOf(const QString& heading);

} // namespace mpilens
