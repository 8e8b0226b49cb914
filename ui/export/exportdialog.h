// Saves or copies a figure at a chosen size, with a preview.
#pragma once

#include "ui/export/visible.h"

namespace mpilens
{

void showExportDialog(const TitledDrawing& drawing, QWidget* parent);
/// The page size and font size of the last export.
Page lastExportPage();

} // namespace mpilens
