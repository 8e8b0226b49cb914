#include "ui/export/exportdialog.h"

#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTimer>

#include <array>

namespace mpilens
{
namespace
{

constexpr QSize previewRoom(640, 440);

/// Papers' columns are 3.5 and 7 inches wide.
const std::array<std::pair<const char*, Page>, 5> purposes = {{{"Screen", {}},
                                                               {"Slide, 16:9", {960, 540, 18}},
                                                               {"Half a slide", {480, 460, 14}},
                                                               {"Paper, one column", {252, 240, 7}},
                                                               {"Paper, two columns", {504, 310, 8}}}};

QSpinBox* pointBox(const char* name, int Page::* field)
{
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(smallestPage.*field, largestPage.*field);
    box->setValue(ExportDialog::lastPage().*field);
    box->setSuffix(" pt");
    return box;
}

} // namespace

Page ExportDialog::lastPage()
{
    const QSettings settings;
    const Page usual;
    const QSize size = settings.value("export/size", QSize(usual.width, usual.height)).toSize();
    return {
        std::clamp(size.width(), smallestPage.width, largestPage.width),
        std::clamp(size.height(), smallestPage.height, largestPage.height),
        std::clamp(settings.value("export/type", usual.fontSize).toInt(), smallestPage.fontSize, largestPage.fontSize)};
}

ExportDialog::ExportDialog(TitledDrawing drawing, QWidget* parent)
    : QDialog(parent), m_drawing(std::move(drawing)), m_title(new QLineEdit), m_purpose(new QComboBox),
      m_width(pointBox("width", &Page::width)), m_height(pointBox("height", &Page::height)),
      m_fontSize(pointBox("type", &Page::fontSize)), m_measures(plainLabel({}, "muted")), m_preview(new QLabel),
      m_notice(new Notice)
{
    setWindowTitle("Export Figure");
    m_title->setObjectName("title");
    m_title->setPlaceholderText("none");
    m_title->setMinimumWidth(200);
    m_purpose->setObjectName("purpose");
    m_purpose->setPlaceholderText("Your own size");
    for (const auto& purpose : purposes)
        m_purpose->addItem(purpose.first);
    m_fontSize->setToolTip("The size of the labels. Lines and markers grow with it.");
    m_preview->setAccessibleName("Preview");
    m_preview->setFixedSize(previewRoom);
    m_preview->setAlignment(Qt::AlignCenter);

    auto* form = new QFormLayout;
    form->setHorizontalSpacing(10);
    form->addRow("&Title", m_title);
    form->addRow("&For", m_purpose);
    form->addRow("&Width", m_width);
    form->addRow("&Height", m_height);
    form->addRow("Font si&ze", m_fontSize);
    form->addRow(m_measures);
    form->addRow(m_notice);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* saving = buttons->addButton("&Save…", QDialogButtonBox::AcceptRole);
    QPushButton* copying = buttons->addButton("&Copy", QDialogButtonBox::ActionRole);
    saving->setObjectName("saveFigure");
    saving->setDefault(true);
    copying->setObjectName("copyFigure");
    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(16);
    grid->addLayout(form, 0, 0);
    grid->addWidget(m_preview, 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);

    // Several changes in a row cause only one preview.
    auto* pause = new QTimer(this);
    pause->setSingleShot(true);
    connect(pause, &QTimer::timeout, this, &ExportDialog::showPreview);
    connect(m_title, &QLineEdit::textChanged, pause, qOverload<>(&QTimer::start));
    for (const QSpinBox* box : {m_width, m_height, m_fontSize})
        connect(box, &QSpinBox::valueChanged, pause, qOverload<>(&QTimer::start));
    connect(m_purpose, &QComboBox::activated, this, [this](int index) {
        const Page& chosen = purposes[index].second;
        m_width->setValue(chosen.width);
        m_height->setValue(chosen.height);
        m_fontSize->setValue(chosen.fontSize);
    });
    connect(saving, &QPushButton::clicked, this, &ExportDialog::save);
    connect(copying, &QPushButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setImage(imageOf(m_drawing(m_title->text().toStdString()), page()));
        accept();
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    pause->start();
}

Page ExportDialog::page() const
{
    return {m_width->value(), m_height->value(), m_fontSize->value()};
}

void ExportDialog::showPreview()
{
    const Page chosen = page();
    const auto purpose = std::ranges::find(purposes, chosen, &std::pair<const char*, Page>::second);
    m_purpose->setCurrentIndex(purpose == purposes.end() ? -1 : static_cast<int>(purpose - purposes.begin()));
    constexpr double centimetresPerPoint = 2.54 / 72;
    m_measures->setText(QString("SVG and PDF: vectors, %1 × %2 cm.\nPNG: %3 × %4 pixels.")
                            .arg(chosen.width * centimetresPerPoint, 0, 'f', 1)
                            .arg(chosen.height * centimetresPerPoint, 0, 'f', 1)
                            .arg(pixelsOf(chosen).width())
                            .arg(pixelsOf(chosen).height()));
    QImage image =
        imageOf(m_drawing(m_title->text().toStdString()), chosen,
                QSize(chosen.width, chosen.height).scaled(previewRoom * devicePixelRatioF(), Qt::KeepAspectRatio));
    image.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(QPixmap::fromImage(image));
}

void ExportDialog::save()
{
    const std::string path =
        askWhereToSave(this, "Save Figure", "PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)");
    if (path.empty())
        return;
    try {
        saveDrawing(path, m_drawing(m_title->text().toStdString()), page());
        accept();
    } catch (const std::runtime_error& error) {
        m_notice->say(sentence(error.what()));
    }
}

void ExportDialog::accept()
{
    QSettings settings;
    settings.setValue("export/size", QSize(page().width, page().height));
    settings.setValue("export/type", page().fontSize);
    QDialog::accept();
}

} // namespace mpilens
