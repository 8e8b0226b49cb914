// The form for a plan, made from the catalogue.
#pragma once

#include "core/plan/plan.h"

#include <QScrollArea>

class QComboBox;
class QFormLayout;
class QToolButton;

namespace mpilens
{

class OptionField;
class HostComboBox;

class RunForm : public QScrollArea
{
    Q_OBJECT

public:
    RunForm();

    /// The plan as typed, not yet checked.
    Plan plan() const;
    void setPlan(const Plan& plan);

    HostComboBox& where() const { return *m_where; }

    bool showsAllOptions() const;

    QSize sizeHint() const override;

signals:
    void edited();
    void expanded();

private:
    void rebuild(const Settings& values);
    void showRows();

    QFormLayout* m_form;
    HostComboBox* m_where;
    QComboBox* m_benchmark;
    QToolButton* m_more;
    std::vector<OptionField*> m_fields;
    std::vector<QWidget*> m_headings;
};

} // namespace mpilens
