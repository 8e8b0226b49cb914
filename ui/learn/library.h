// The library of lessons, with those that are built into the window.
#pragma once

#include "core/lessons/library.h"

namespace mpilens::learn
{

lessons::Library lessonLibrary();

} // namespace mpilens::learn
