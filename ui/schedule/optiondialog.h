// A form made from options, which says what they would do before it does it.
#pragma once

#include "core/launch/backgroundtask.h"
#include "core/plan/option.h"

#include <QDialog>

class QLabel;
class QPushButton;

namespace mpilens
{
class HostComboBox;
class Notice;
class OptionField;
} // namespace mpilens

namespace mpilens::schedule
{

class OptionDialog : public QDialog
{
    Q_OBJECT

public:
    struct Offer {
        std::string text;
        std::function<void()> accept; ///< Runs on the UI thread. What it throws is shown, and the dialog stays.
    };
    /// Runs in the background after each edit. What it throws is shown instead of an offer.
    using Consider = std::function<Offer(const Settings&)>;

    /// Opens at once, and deletes itself when closed. `values` fills the form, and gets what is accepted.
    OptionDialog(QWidget* parent, const QString& verb, const std::vector<Option>& options, Settings& values,
                 Consider consider);

    void accept() override;

private:
    /// Returns its label and its widget.
    QWidgetList newField(const Option& option);
    Settings typed() const;
    void reconsider();

    Settings& m_values;
    Consider m_consider;
    std::vector<OptionField*> m_fields;
    HostComboBox* m_where = nullptr;
    QLabel* m_text;
    Notice* m_notice;
    QPushButton* m_accept;
    Offer m_offer;
    int m_edits = 0;
    LatestOnlyJob m_previewJob;
};

} // namespace mpilens::schedule
