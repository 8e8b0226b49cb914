// Saves or copies a figure at a chosen size, with a preview.
#pragma once

#include "ui/export/visible.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace mpilens
{

class Notice;

class ExportDialog : public QDialog
{
    Q_OBJECT

public:
    ExportDialog(TitledDrawing drawing, QWidget* parent);

    /// The page size and font size of the last export.
    static Page lastPage();

private:
    Page page() const;
    void showPreview();
    void save();
    void accept() override;

    TitledDrawing m_drawing;
    QLineEdit* m_title;
    QComboBox* m_purpose;
    QSpinBox* m_width;
    QSpinBox* m_height;
    QSpinBox* m_fontSize;
    QLabel* m_measures;
    QLabel* m_preview;
    Notice* m_notice;
};

} // namespace mpilens
