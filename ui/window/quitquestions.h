// What the window asks before it closes: about an unfinished measurement, and then about unsaved changes.
#pragma once

#include <QObject>

namespace mpilens
{

class MainWindow;

class QuitQuestions : public QObject
{
public:
    explicit QuitQuestions(MainWindow& window);

    /// Returns false if nothing is left to ask. Otherwise it asks, and closes the window again once the user agrees.
    bool askNext();

private:
    /// In the order of the questions.
    enum class Answered { Nothing, Measurement, Changes };

    bool closingStopsMeasurement() const;
    void askAboutMeasurement();
    void closeAfter(Answered answered);

    MainWindow& m_window;
    Answered m_answered = Answered::Nothing;
};

} // namespace mpilens
