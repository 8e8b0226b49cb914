// Saves or copies a figure at a chosen size, with a preview.
#pragma once

#include "ui/export/visible.h"

namespace mpilens
{

struct ExportChoice {
    std::string title;
    Page page;
};

/// Returns what the figure was saved or copied with; nothing if the user cancels.
std::optional<ExportChoice> showExportDialog(const TitledDrawing& drawing, const ExportChoice& first, QWidget* parent);
/// The page size and font size of the last export.
Page lastExportPage();

} // namespace mpilens
