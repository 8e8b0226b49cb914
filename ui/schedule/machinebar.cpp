#include "ui/schedule/machinebar.h"

#include "core/base/error.h"
#include "core/formats/writefile.h"
#include "core/plan/catalogue.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"
#include "ui/schedule/optiondialog.h"

#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QMenu>
#include <QPushButton>

namespace mpilens::schedule
{

MachineBar::MachineBar(ScheduleStore& store, RunController& runs, Settings& place, OpenRuns openRuns)
    : m_store(store), m_runs(runs), m_place(place), m_openRuns(std::move(openRuns))
{
    auto* row =
        newRow(this, {plainLabel("Machine", "muted"), machineButton(0), plainLabel("or", "muted"), machineButton(1)},
               {8, 0, 8, 4});
    row->addStretch();
    row->addWidget(plainLabel("What if", "heading"));
    for (const auto& [name, field] : {std::pair{"latency", &WhatIf::latency},
                                      {"bandwidth", &WhatIf::bandwidth},
                                      {"I/O rate", &WhatIf::ioRate},
                                      {"compute rate", &WhatIf::computeRate}}) {
        auto* box = named(new QDoubleSpinBox, name, name,
                          "Multiplies this value on the second machine, or else on a copy of the first.");
        box->setPrefix("× ");
        box->setRange(0.01, 100);
        box->setSingleStep(0.25);
        box->setValue(1);
        box->setEnabled(false);
        addItems(row, {plainLabel(name, "muted"), box});
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, factor = field](double value) {
            m_store.edit([&](ScheduleViewState& viewState) { viewState.whatIf.*factor = value; });
        });
        connect(&store, &ScheduleStore::changed, box, [this, box, factor = field] {
            const QSignalBlocker quiet(box);
            box->setEnabled(m_store.viewState().machines.front() != nullptr);
            if (box->value() != m_store.viewState().whatIf.*factor)
                box->setValue(m_store.viewState().whatIf.*factor);
        });
    }
}

std::shared_ptr<const Profile> MachineBar::profileOf(std::size_t machine) const
{
    return machine == recordedMachine ? m_store.viewState().program.recordedOn : m_store.viewState().machines[machine];
}

QPushButton* MachineBar::machineButton(std::size_t machine)
{
    auto* button = newButton(std::array{"machine", "versus", "recordedOn"}.at(machine), {});
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    QAction* measuring = menu->addAction("&Measure…", this, [=, this] { measure(machine); });
    menu->addAction("From the Runs &Ticked in Explore", this, [=, this] { assemble(machine); });
    menu->addAction("&Open Profile or Results…", this, [=, this] { openFiles(machine); });
    menu->addAction("Type &In…", this, [=, this] { typeIn(machine); });
    menu->addSeparator();
    QAction* saving = menu->addAction("&Save Profile As…", this, [=, this] { save(machine); });
    QAction* removing = menu->addAction("&Remove", this, [=, this] {
        m_store.edit([&](ScheduleViewState& viewState) {
            if (machine == recordedMachine)
                return viewState.program.recordedOn.reset();
            viewState.machines[machine] = viewState.machines.back();
            viewState.machines.back().reset();
        });
    });
    const auto display = [=, this] {
        const ScheduleViewState& viewState = m_store.viewState();
        const auto profile = profileOf(machine);
        const char* noSecond = viewState.whatIf == WhatIf() ? "None" : "What if";
        const char* none = std::array{"Choose", noSecond, "Unknown"}.at(machine);
        button->setText(
            profile ? plainCaption(fontMetrics().elidedText(qt(profile->name).simplified(), Qt::ElideMiddle, 150))
                    : none);
        button->setEnabled(machine != 1 || viewState.machines.front());
        const bool applies = machine != recordedMachine || !viewState.program.recordings.empty();
        for (QAction* action : menu->actions())
            action->setEnabled(applies);
        measuring->setEnabled(applies && !m_runs.running());
        saving->setEnabled(profile != nullptr);
        removing->setEnabled(profile != nullptr);
    };
    display();
    connect(&m_store, &ScheduleStore::changed, button, display);
    connect(&m_runs, &RunController::changed, button, display);
    return button;
}

void MachineBar::measure(std::size_t machine)
{
    new OptionDialog(this, "Measure", calibrationOptions(), m_place, [this, machine](const Settings& userOptions) {
        launchesOf({calibrationTask().name, userOptions});
        return OptionDialog::Offer{
            fmt::format("Times arithmetic, messages, collectives, files and memory for about {} s, on the chosen host. "
                        "It needs 80 MiB in the scratch folder.",
                        withDefaults(calibrationTask().options, userOptions).seconds("budget")),
            [this, machine, userOptions] { startCalibration(m_runs, m_store, machine, userOptions); }};
    });
}

void MachineBar::assemble(std::size_t machine)
{
    m_store.setMachine(machine, [open = m_openRuns()] {
        std::vector<Run> runs;
        std::ranges::transform(open, std::back_inserter(runs), [](const auto& run) { return *run; });
        return profileFromRuns(runs);
    });
}

void MachineBar::typeIn(std::size_t machine)
{
    const auto base = profileOf(machine);
    new OptionDialog(
        this, "Use These Values", typedOptions(), m_typed[machine], [this, machine, base](const Settings& userOptions) {
            if (userOptions.values.empty())
                throw InputError("enter at least one value, such as a latency of 1.5us with a bandwidth of 12GB/s.");
            const Profile profile = withTyped(base ? *base : Profile(), userOptions);
            return OptionDialog::Offer{
                base ? "Empty fields keep the values of " + base->name + "."
                     : "Work whose field is empty is not predicted.",
                [this, machine, profile] { m_store.setMachine(machine, [profile] { return Profile(profile); }); }};
        });
}

void MachineBar::openFiles(std::size_t machine)
{
    const auto paths =
        transformed(QFileDialog::getOpenFileNames(this, "Open a Profile or Benchmark Results"), &QString::toStdString);
    if (!paths.empty())
        m_store.setMachine(machine, [paths] { return openProfile(paths); });
}

void MachineBar::save(std::size_t machine)
{
    const auto profile = profileOf(machine);
    if (const std::string path = askWhereToSave(this, "Save Profile As", "Profile (*.json)"); !path.empty())
        m_store.attempt([path, profile] { return writeFile(path, profileText(*profile)), nullptr; });
}

} // namespace mpilens::schedule
