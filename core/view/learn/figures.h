// The figures of lessons and of the playground, as plain descriptions.
#pragma once

#include "core/lessons/lesson.h"
#include "core/lessons/manualmodel.h"
#include "core/view/figure/figure.h"

namespace mpilens::learn
{

/// Empty for a playground or a diagram, which draw themselves.
Figure lessonFigure(const lessons::Lesson& lesson, const lessons::Plot& plot, const lessons::LessonData& lessonData);

Figure manualModelFigure(const lessons::ManualModel& guess, const Curve& curve);

} // namespace mpilens::learn
