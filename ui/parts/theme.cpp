#include "ui/parts/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>

namespace mpilens
{
namespace
{

const QStringList themeNames = {"system", "light", "dark"};

struct Colours {
    QColor window, base, stripe, text, muted, border, accent, onAccent, warning, warningPaper;
};

Colours coloursOf(bool dark)
{
    if (dark)
        return {0x23272e, 0x1a1d22, 0x20242a, 0xe4e7ec, 0x9ba3b0, 0x3a404a, 0x56b4e9, 0x10151c, 0xf0b24a, 0x3d3018};
    return {0xf3f5f8, 0xffffff, 0xf7f8fa, 0x1f2430, 0x5f6877, 0xd5dae2, 0x0072b2, 0xffffff, 0x9a5b00, 0xfff4dc};
}

/// Fusion outlines a check box, a radio button, a text field or a menu in a shade of the window, which vanishes on a
/// dark one.
class OutlinedFusion : public QProxyStyle
{
public:
    OutlinedFusion() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool isPlainField = element == PE_FrameLineEdit && !option->state.testFlag(State_HasFocus);
        const bool isDarkFrame = (isPlainField || element == PE_PanelMenu) &&
                                 QApplication::palette().color(QPalette::Window).lightness() < 128;
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton && !isDarkFrame)
            return;
        painter->save();
        painter->setPen(QApplication::palette().color(isDarkFrame ? QPalette::Mid : QPalette::PlaceholderText));
        painter->setBrush(Qt::NoBrush);
        painter->setRenderHint(QPainter::Antialiasing);
        const QRectF outline = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
        if (element == PE_IndicatorRadioButton)
            painter->drawEllipse(outline);
        else
            painter->drawRect(outline);
        painter->restore();
    }
};

QPalette paletteOf(const Colours& colours)
{
    QPalette palette(colours.window, colours.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, QColor(0x8f96a3));
    }
    palette.setColor(QPalette::Base, colours.base);
    palette.setColor(QPalette::Disabled, QPalette::Base, colours.window);
    palette.setColor(QPalette::ToolTipBase, colours.base);
    palette.setColor(QPalette::AlternateBase, colours.stripe);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.onAccent);
    palette.setColor(QPalette::Link, colours.accent);
    palette.setColor(QPalette::Mid, colours.border);
    return palette;
}

QString styleSheetOf(const Colours& colours)
{
    return QString(R"(
        QLabel[role="muted"] { color: %1; }
        QLabel[role="heading"] { font-weight: 600; }
        QLabel[role="headline"] { font-size: 15pt; font-weight: 600; }
        QLabel[role="title"] { font-size: 22pt; font-weight: 600; }
        QPushButton[role="primary"] { background: %3; color: %4; border: 1px solid %3; border-radius: 4px; padding: 5px 14px; font-weight: 600; }
        QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus { border-color: palette(text); }
        QPushButton[role="primary"]:disabled { background: %2; border-color: %2; color: %1; }
        QPushButton:checked { background: palette(base); color: %3; border: 2px solid %3; border-radius: 3px; padding: 3px 1px; }
        QPushButton[role="warning"] { background: %6; color: %5; border: 1px solid %5; border-radius: 4px; padding: 4px 10px; }
        mpilens--Notice { background: %6; border: 1px solid %5; border-radius: 4px; }
        mpilens--Notice[role="news"] { background: palette(base); border-color: %3; }
        QProgressBar { background: %2; border: none; border-radius: 2px; max-height: 4px; }
        QProgressBar::chunk { background: %3; border-radius: 2px; }
        QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
        QSplitter::handle { background: %2; }
        QTabWidget::pane { border: none; border-top: 1px solid %2; }
        QTabBar::tab { color: %1; padding: 5px 12px; border: none; border-bottom: 2px solid transparent; }
        QTabBar::tab:selected { color: palette(text); border-bottom-color: %3; }
        QTabBar::tab:hover { color: palette(text); }
        QHeaderView::section { background: palette(base); color: %1; border: none; border-bottom: 1px solid %2; padding: 2px 4px; }
        QHeaderView { background: palette(base); }
    )")
        .arg(colours.muted.name(), colours.border.name(), colours.accent.name(), colours.onAccent.name(),
             colours.warning.name(), colours.warningPaper.name());
}

} // namespace

Theme chosenTheme()
{
    return static_cast<Theme>(std::max<qsizetype>(themeNames.indexOf(QSettings().value("theme").toString()), 0));
}

void chooseTheme(Theme theme)
{
    QSettings().setValue("theme", themeNames[static_cast<int>(theme)]);
    applyTheme(theme);
}

void applyTheme(Theme theme)
{
    static const bool systemIsDark = [] {
        const bool dark = QApplication::palette().color(QPalette::Window).lightness() < 128;
        QApplication::setStyle(new OutlinedFusion);
        QFont font = QApplication::font();
        font.setFamilies({"Inter", font.family()});
        font.setStyleStrategy(QFont::PreferNoShaping); // Inter would show 0x2b as 0×2b, and -> as an arrow.
        QApplication::setFont(font);
        return dark;
    }();
    const Colours colours = coloursOf(theme == Theme::System ? systemIsDark : theme == Theme::Dark);
    QApplication::setPalette(paletteOf(colours));
    qApp->setStyleSheet(styleSheetOf(colours));
}

} // namespace mpilens
