#include "ui/learn/learnpage.h"

namespace mpilens::learn
{

LearnPage::LearnPage(OpenRuns openRuns, QWidget* parent) : QWidget(parent), m_openRuns(std::move(openRuns)) {}

} // namespace mpilens::learn
