// Finds the figure and the table that the user is looking at, on whichever page.
#pragma once

#include "ui/plot/figurefile.h"

class QWidget;

namespace mpilens
{

class FigureView;

/// Gives the drawing a title.
using TitledDrawing = std::function<Drawing(const std::string& title)>;

/// A widget that paints a picture of its own, which is no Figure.
class ExportablePicture
{
public:
    virtual ~ExportablePicture() = default;
    /// Empty if it shows nothing.
    virtual TitledDrawing drawing() const = 0;
};

/// The plot that has the focus, or else the largest visible one. Null if there is none.
FigureView* visiblePlot(const QWidget& page);
/// That plot as it is zoomed, or a heat map, or an ExportablePicture. Empty if nothing is drawn.
TitledDrawing visibleDrawing(const QWidget& page);

/// Puts the visible tables on the clipboard, as cells for a spreadsheet. False if there are none.
bool copyVisibleTable(const QWidget& page);

} // namespace mpilens
