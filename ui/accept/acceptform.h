// The form for an acceptance test. What it holds is the words of an 'mpilens accept' command.
#pragma once

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace mpilens
{

class HostComboBox;
class PathField;

class AcceptForm : public QWidget
{
    Q_OBJECT

public:
    AcceptForm();

    /// The words after 'mpilens accept', not yet checked.
    std::vector<std::string> words() const;
    bool judgesFiles() const;

signals:
    void edited();

private:
    QLineEdit* addLine(const char* name, const QString& caption, const QString& placeholder, const QString& tip);
    void showRows();

    QFormLayout* m_form;
    QComboBox* m_results;
    PathField* m_files;
    HostComboBox* m_where;
    QLineEdit* m_benchmarks = nullptr;
    QLineEdit* m_further = nullptr;
    QComboBox* m_against;
    PathField* m_reference;
    QLineEdit* m_base = nullptr;
    QLineEdit* m_new = nullptr;
    PathField* m_limits;
    QLineEdit* m_tolerance = nullptr;
};

} // namespace mpilens
