#include "ui/parts/optionfield.h"

#include "core/base/text.h"
#include "ui/parts/plaintext.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace mpilens
{

OptionField::OptionField(Option option) : m_option(std::move(option))
{
    const bool sweeps = m_option.arity == Arity::Sweep;
    if (m_option.type == OptionType::Flag) {
        m_check = new QCheckBox;
        setParent(m_check);
        connect(m_check, &QCheckBox::toggled, this, &OptionField::edited);
    } else if (m_option.type == OptionType::Choice) {
        m_combo = new QComboBox;
        setParent(m_combo);
        m_combo->setEditable(sweeps);
        m_combo->setInsertPolicy(QComboBox::NoInsert);
        m_combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        if (m_option.defaultValue.empty())
            m_combo->addItem("auto");
        for (const auto& choice : m_option.choices)
            m_combo->addItem(qt(choice));
        if (sweeps)
            m_combo->addItem(qt(joined(m_option.choices, ",")));
        setValues({});
        connect(m_combo, &QComboBox::currentTextChanged, this, &OptionField::edited);
    } else {
        m_line = new QLineEdit;
        setParent(m_line);
        m_line->setPlaceholderText(qt(m_option.defaultValue.empty() ? m_option.placeholder : m_option.defaultValue));
        connect(m_line, &QLineEdit::textChanged, this, &OptionField::edited);
    }
    widget()->setObjectName(qt(m_option.name));
    widget()->setAccessibleName(caption());
    std::string tip = "--" + m_option.name + '\n' + m_option.help;
    if (sweeps)
        tip += "\nValues separated by commas give a curve each.";
    else if (m_option.arity == Arity::Repeated)
        tip += "\nSeparate several with spaces, and quote any that contains a space.";
    widget()->setToolTip(plainTip(qt(tip)));
}

QString OptionField::caption() const
{
    QString caption =
        qt(m_option.name).replace('-', ' ').replace("mca", "MCA").replace("ssh", "SSH").replace("pmi", "PMI");
    caption[0] = caption[0].toUpper();
    return caption;
}

std::vector<std::string> OptionField::values() const
{
    if (m_check != nullptr)
        return m_check->isChecked() ? std::vector<std::string>{"true"} : std::vector<std::string>();
    const QString text = (m_combo != nullptr ? m_combo->currentText() : m_line->text()).trimmed();
    if (text.isEmpty() || text == qt(m_option.defaultValue) ||
        (m_combo != nullptr && m_option.defaultValue.empty() && text == "auto"))
        return {};
    return m_option.arity == Arity::Repeated ? shellWords(text.toStdString()) : std::vector{text.toStdString()};
}

void OptionField::setValues(const std::vector<std::string>& values)
{
    const QString text = qt(m_option.arity == Arity::Repeated ? shellCommand(values) : joined(values, ","));
    const QString defaultText = m_option.defaultValue.empty() ? "auto" : qt(m_option.defaultValue);
    if (m_check != nullptr)
        m_check->setChecked(!values.empty());
    else if (m_combo != nullptr)
        m_combo->setCurrentText(text.isEmpty() ? defaultText : text);
    else
        m_line->setText(text);
}

} // namespace mpilens
