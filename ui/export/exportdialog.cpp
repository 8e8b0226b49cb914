#include "ui/export/exportdialog.h"

#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QSpinBox>
#include <QTimer>

#include <array>

namespace mpilens
{
namespace
{

constexpr QSize largestPreview(640, 440);

/// Papers' columns are 3.5 and 7 inches wide.
const std::array<std::pair<const char*, Page>, 5> purposes = {{{"Screen", {}},
                                                               {"Slide, 16:9", {960, 540, 18}},
                                                               {"Half a slide", {480, 460, 14}},
                                                               {"Paper, one column", {252, 240, 7}},
                                                               {"Paper, two columns", {504, 310, 8}}}};

QSpinBox* pointBox(const char* name, const Page& first, int Page::* field)
{
    auto* box = named(new QSpinBox, name);
    box->setRange(smallestPage.*field, largestPage.*field);
    box->setValue(first.*field);
    box->setSuffix(" pt");
    return box;
}

QString exportMeasures(const Page& page)
{
    constexpr double centimetresPerPoint = 2.54 / 72;
    return QString("SVG and PDF: vectors, %1 × %2 cm.\nPNG: %3 × %4 pixels.")
        .arg(page.width * centimetresPerPoint, 0, 'f', 1)
        .arg(page.height * centimetresPerPoint, 0, 'f', 1)
        .arg(pixelsOf(page).width())
        .arg(pixelsOf(page).height());
}

QPixmap previewOf(const Drawing& drawing, const Page& page, QSize previewRoom, double pixelRatio)
{
    QImage image =
        imageOf(drawing, page, QSize(page.width, page.height).scaled(previewRoom * pixelRatio, Qt::KeepAspectRatio));
    image.setDevicePixelRatio(pixelRatio);
    return QPixmap::fromImage(image);
}

} // namespace

Page lastExportPage()
{
    const QSettings settings;
    const Page usual;
    const QSize size = settings.value("export/size", QSize(usual.width, usual.height)).toSize();
    return {
        std::clamp(size.width(), smallestPage.width, largestPage.width),
        std::clamp(size.height(), smallestPage.height, largestPage.height),
        std::clamp(settings.value("export/type", usual.fontSize).toInt(), smallestPage.fontSize, largestPage.fontSize)};
}

std::optional<ExportChoice> showExportDialog(const TitledDrawing& drawing, const ExportChoice& first, QWidget* parent)
{
    QDialog dialog(parent);
    dialog.setWindowTitle("Export Figure");
    auto* title = named(new QLineEdit(qt(first.title)), "title");
    title->setPlaceholderText("none");
    title->setMinimumWidth(200);
    auto* purpose = named(new QComboBox, "purpose");
    purpose->setPlaceholderText("Your own size");
    for (const auto& entry : purposes)
        purpose->addItem(entry.first);
    QSpinBox* width = pointBox("width", first.page, &Page::width);
    QSpinBox* height = pointBox("height", first.page, &Page::height);
    QSpinBox* fontSize = pointBox("type", first.page, &Page::fontSize);
    fontSize->setToolTip("The size of the labels. Lines and markers grow with it.");
    QLabel* measures = plainLabel({}, "muted");
    auto* notice = new Notice;
    auto* preview = named(new QLabel, {}, "Preview");
    preview->setFixedSize(largestPreview.boundedTo(parent->screen()->availableSize() * 0.55));
    preview->setAlignment(Qt::AlignCenter);

    auto* form = new QFormLayout;
    form->setHorizontalSpacing(10);
    form->addRow("&Title", title);
    form->addRow("&For", purpose);
    form->addRow("&Width", width);
    form->addRow("&Height", height);
    form->addRow("Font si&ze", fontSize);
    form->addRow(measures);
    form->addRow(notice);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* saving = named(buttons->addButton("&Save…", QDialogButtonBox::AcceptRole), "saveFigure");
    QPushButton* copying = named(buttons->addButton("&Copy", QDialogButtonBox::ActionRole), "copyFigure");
    saving->setDefault(true);
    auto* grid = new QGridLayout(&dialog);
    grid->setHorizontalSpacing(16);
    grid->addLayout(form, 0, 0);
    grid->addWidget(preview, 0, 1);
    grid->addWidget(buttons, 1, 0, 1, 2);

    const auto page = [&] { return Page{width->value(), height->value(), fontSize->value()}; };
    const auto titled = [&] { return drawing(title->text().toStdString()); };
    // Several changes in a row cause only one preview.
    QTimer pause;
    pause.setSingleShot(true);
    QObject::connect(&pause, &QTimer::timeout, [&] {
        const auto found = std::ranges::find(purposes, page(), &std::pair<const char*, Page>::second);
        purpose->setCurrentIndex(found == purposes.end() ? -1 : static_cast<int>(found - purposes.begin()));
        measures->setText(exportMeasures(page()));
        preview->setPixmap(previewOf(titled(), page(), preview->size(), dialog.devicePixelRatioF()));
    });
    QObject::connect(title, &QLineEdit::textChanged, &pause, qOverload<>(&QTimer::start));
    for (const QSpinBox* box : {width, height, fontSize})
        QObject::connect(box, &QSpinBox::valueChanged, &pause, qOverload<>(&QTimer::start));
    QObject::connect(purpose, &QComboBox::activated, [&](int index) {
        const Page& chosen = purposes[index].second;
        width->setValue(chosen.width);
        height->setValue(chosen.height);
        fontSize->setValue(chosen.fontSize);
    });
    QObject::connect(saving, &QPushButton::clicked, [&] {
        const std::string path =
            askWhereToSave(&dialog, "Save Figure", "PNG image (*.png);;SVG drawing (*.svg);;PDF document (*.pdf)");
        if (!path.empty() && notice->attempt([&] { saveDrawing(path, titled(), page()); }))
            dialog.accept();
    });
    QObject::connect(copying, &QPushButton::clicked, [&] {
        QGuiApplication::clipboard()->setImage(imageOf(titled(), page()));
        dialog.accept();
    });
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    pause.start();

    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    QSettings settings;
    settings.setValue("export/size", QSize(page().width, page().height));
    settings.setValue("export/type", page().fontSize);
    return ExportChoice{title->text().toStdString(), page()};
}

} // namespace mpilens
