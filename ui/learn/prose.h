// A lesson's words as rich text. Everything from its file is escaped.
#pragma once

#include "core/lessons/question.h"

#include <QLabel>

class QLineEdit;

namespace mpilens::learn
{

/// The values are bold, and stay on one line with their units.
QString htmlWithValues(const lessons::FilledText& filled);
QString htmlParagraph(const QString& html);
QLabel* proseLabel(const char* name, const QString& html = {}, const char* role = nullptr);
/// Says in an empty field, and in its tooltip, what kind of number it takes.
void showUnitHint(QLineEdit& field, const lessons::Amount& like);

} // namespace mpilens::learn
