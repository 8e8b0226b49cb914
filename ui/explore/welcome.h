// What an empty window offers: measure this machine, open files, or open an example.
#pragma once

#include <QWidget>

#include <functional>

namespace mpilens
{

QWidget* newWelcome(const std::function<void()>& measure, const std::function<void()>& open,
                    const std::function<void()>& openExample);

} // namespace mpilens
