// The form for a tuning. What it holds is the words of an 'mpilens tune' command.
#pragma once

#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace mpilens
{

class HostComboBox;
class PathField;

class TuneForm : public QWidget
{
    Q_OBJECT

public:
    TuneForm();

    /// The words after 'mpilens tune', not yet checked.
    std::vector<std::string> words() const;
    /// Fills in a folder that does not exist yet, unless the user has chosen one.
    void proposeFolder();

signals:
    void edited();

private:
    QLineEdit* m_collectives;
    HostComboBox* m_where;
    QLineEdit* m_ranks;
    QLineEdit* m_sizes;
    QCheckBox* m_eagerLimit;
    QCheckBox* m_safe;
    PathField* m_folder;
    QLineEdit* m_further;
    std::vector<std::string> m_proposed;
};

} // namespace mpilens
