// One lesson: its text beside its experiment.
#pragma once

#include "ui/learn/sitting.h"

#include <QSplitter>

namespace mpilens::learn
{

class Bench;
class Narrative;

class LessonView : public QSplitter
{
    Q_OBJECT

public:
    explicit LessonView(const lessons::Lesson& lesson, QWidget* parent = nullptr);

    Sitting& sitting() { return m_sitting; }
    Narrative& narrative() const { return *m_narrative; }
    Bench& bench() const { return *m_bench; }

private:
    Sitting m_sitting;
    Narrative* m_narrative;
    Bench* m_bench;
};

} // namespace mpilens::learn
