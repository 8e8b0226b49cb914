// Asks what a report is to hold, and writes it.
#pragma once

#include "core/view/report/request.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace mpilens
{

class Notice;

class ReportDialog : public QDialog
{
    Q_OBJECT

public:
    ReportDialog(ReportRequest request, QWidget* parent);

signals:
    void written(const QString& path);

private:
    void write();

    ReportRequest m_request;
    QLineEdit* m_title;
    QComboBox* m_runs;
    QCheckBox* m_schedule;
    QCheckBox* m_masks;
    Notice* m_notice;
};

} // namespace mpilens
