// The figures of lessons and of the playground, as plain descriptions.
#pragma once

#include "core/lessons/guess.h"
#include "core/lessons/lesson.h"
#include "ui/plot/figure.h"

namespace mpilens::learn
{

/// Empty for a playground or a diagram, which draw themselves.
Figure lessonFigure(const lessons::Lesson& lesson, const lessons::Plot& plot, const lessons::Evidence& evidence);

Figure guessFigure(const lessons::Guess& guess, const Curve& curve);

} // namespace mpilens::learn
