// Draws a script of messages: a lane for each rank, time to the right, and what each rank holds on the left.
#pragma once

#include "core/lessons/messages.h"
#include "ui/export/visible.h"

#include <QWidget>

namespace mpilens::learn
{

class DiagramView : public QWidget, public ExportablePicture
{
    Q_OBJECT

public:
    DiagramView();

    /// An export has `title` unless the user gives another.
    void setScript(lessons::DiagramScript script, std::string title);
    const lessons::DiagramScript& script() const { return m_script; }
    /// In beats: 0 is before the first, and 1.5 half-way through the second.
    void setPosition(double position);
    double position() const { return m_position; }
    /// As it stands, or the whole of it if no step has been taken.
    TitledDrawing drawing() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    lessons::DiagramScript m_script;
    std::string m_title;
    double m_position = 0;
};

} // namespace mpilens::learn
