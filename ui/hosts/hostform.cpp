#include "ui/hosts/hostform.h"

#include "ui/parts/optionfield.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace mpilens
{

HostForm::HostForm()
    : m_name(named(new QLineEdit, "name")), m_directory(named(new QLineEdit, "directory")),
      m_setup(named(new QPlainTextEdit, "setup"))
{
    for (const Option& option : hostOptions())
        m_fields[option.name] = new OptionField(option);
    const auto field = [this](const char* name, const char* hint = nullptr) {
        QWidget* widget = m_fields.at(name)->widget();
        if (hint != nullptr)
            widget->setProperty("placeholderText", hint);
        return widget;
    };
    m_name->setPlaceholderText("the SSH destination");
    m_directory->setPlaceholderText("the home folder");
    m_setup->setPlaceholderText("module load openmpi");
    m_setup->setTabChangesFocus(true);
    m_setup->setFixedHeight(4 * fontMetrics().height() + 2);

    using Rows = std::vector<std::pair<const char*, QWidget*>>;
    const Rows place = {{"&Name", m_name},
                        {"SS&H", field("ssh", "user@login, an alias, or empty for this machine")},
                        {"Set-&up", m_setup},
                        {"&Directory", m_directory},
                        {"&Launcher", field("mpirun", "mpirun, mpiexec or srun")},
                        {"Launcher &flags", field("launcher-arg", "--gpus-per-task=1")},
                        {"Wrapper", field("wrapper", "apptainer exec image.sif")},
                        {"&Variables", field("env", "UCX_TLS=rc,sm,self NAME=VALUE")},
                        {"&Engine", field("engine", "found or installed by mpilens")}};
    const Rows job = {{"Slur&m", field("slurm")},
                      {"&Partition", field("partition", "the default")},
                      {"&Account", field("account", "the default")},
                      {"&Time", field("time", "as needed")},
                      {"E&xclusive", field("exclusive")},
                      {"N&odes", field("nodes", "a,b, n[01-04] or a count")},
                      {"s&batch flags", field("sbatch-arg", "--qos=debug")},
                      {"PMI type", field("pmi", "for srun")},
                      {"MCA", field("mca")},
                      {"Compiler", field("mpicxx", "mpicxx, or CC")}};
    auto* columns = newLayout<QHBoxLayout>(this, {}, 18);
    QWidget* previous = nullptr;
    for (const Rows* rows : {&place, &job}) {
        auto* form = new QFormLayout;
        form->setSpacing(7);
        columns->addLayout(form, rows == &place ? 3 : 2);
        for (const auto& [caption, widget] : *rows) {
            form->addRow(caption, widget);
            if (previous != nullptr)
                setTabOrder(previous, widget);
            previous = widget;
        }
    }
    setFocusProxy(m_name);
    const auto followSlurm = [this] {
        for (const char* name : {"partition", "account", "time", "exclusive", "sbatch-arg"})
            m_fields.at(name)->widget()->setEnabled(!m_fields.at("slurm")->values().empty());
    };
    connect(m_fields.at("slurm"), &OptionField::edited, this, followSlurm);
    followSlurm();
}

SavedHost HostForm::host() const
{
    SavedHost host{m_name->text().trimmed().toStdString(), m_setup->toPlainText().trimmed().toStdString(),
                   m_directory->text().trimmed().toStdString()};
    for (const auto& [name, field] : m_fields)
        if (!field->values().empty() && field->widget()->isEnabledTo(this))
            host.options.values[name] = field->values();
    if (host.name.empty())
        host.name = host.options.text("ssh");
    return host;
}

void HostForm::setHost(const SavedHost& host)
{
    m_name->setText(qt(host.name));
    m_setup->setPlainText(qt(host.setup));
    m_directory->setText(qt(host.directory));
    for (const auto& [name, field] : m_fields)
        field->setValues(host.options.list(name));
}

} // namespace mpilens
