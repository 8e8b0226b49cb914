// The widget for one of the catalogue's options.
#pragma once

#include "core/plan/option.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace mpilens
{

class OptionField : public QObject
{
    Q_OBJECT

public:
    /// Belongs to its widget, which is named after the option.
    explicit OptionField(Option option);

    const Option& option() const { return m_option; }
    QWidget* widget() const { return static_cast<QWidget*>(parent()); }
    /// "Max sizes".
    QString caption() const;

    /// Empty while it holds the default.
    std::vector<std::string> values() const;
    void setValues(const std::vector<std::string>& values);

signals:
    void edited();

private:
    Option m_option;
    QCheckBox* m_check = nullptr;
    QComboBox* m_combo = nullptr;
    QLineEdit* m_line = nullptr;
};

} // namespace mpilens
