// Asks what a report is to hold, and writes it.
#pragma once

#include "ui/report/subject.h"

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
    ReportDialog(Subject subject, QWidget* parent);

signals:
    void written(const QString& path);

private:
    void write();

    Subject m_subject;
    QLineEdit* m_title;
    QComboBox* m_runs;
    QCheckBox* m_schedule;
    QCheckBox* m_masks;
    Notice* m_notice;
};

} // namespace mpilens
