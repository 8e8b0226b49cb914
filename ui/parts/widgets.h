// Makes layouts, buttons and lists the way that every page needs them.
#pragma once

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>
#include <QSplitter>

namespace mpilens
{

/// A margin or a spacing of -1 is the style's own.
constexpr QMargins styleMargins(-1, -1, -1, -1);

template <typename Layout>
Layout* newLayout(QWidget* parent, const QMargins& margins, int spacing = -1)
{
    auto* layout = new Layout(parent);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    return layout;
}

/// A widget or a layout in a row or a column, with its share of the spare room.
struct BoxItem {
    BoxItem(QWidget* content, int share = 0) : widget(content), stretch(share) {}
    BoxItem(QLayout* content, int share = 0) : layout(content), stretch(share) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch;
};

inline QBoxLayout* addItems(QBoxLayout* box, std::initializer_list<BoxItem> items)
{
    for (const BoxItem& item : items)
        if (item.widget != nullptr)
            box->addWidget(item.widget, item.stretch);
        else
            box->addLayout(item.layout, item.stretch);
    return box;
}

inline QBoxLayout* newRow(QWidget* parent, std::initializer_list<BoxItem> items, const QMargins& margins = styleMargins,
                          int spacing = -1)
{
    return addItems(newLayout<QHBoxLayout>(parent, margins, spacing), items);
}

inline QBoxLayout* newColumn(QWidget* parent, std::initializer_list<BoxItem> items,
                             const QMargins& margins = styleMargins, int spacing = -1)
{
    return addItems(newLayout<QVBoxLayout>(parent, margins, spacing), items);
}

/// With thin handles. The sizes are relative.
inline QSplitter* addPanes(QSplitter* splitter, const QWidgetList& panes, const QList<int>& sizes)
{
    for (QWidget* pane : panes)
        splitter->addWidget(pane);
    splitter->setHandleWidth(1);
    splitter->setSizes(sizes);
    return splitter;
}

/// Tests find a widget by `objectName`, and screen readers say `accessibleName`. Returns the widget.
template <typename Widget>
Widget* named(Widget* widget, const QString& objectName, const QString& accessibleName = {}, const QString& tip = {})
{
    widget->setObjectName(objectName);
    if (!accessibleName.isEmpty())
        widget->setAccessibleName(accessibleName);
    if (!tip.isEmpty())
        widget->setToolTip(tip);
    return widget;
}

/// `role` picks a style, such as "primary". See theme.cpp.
inline QPushButton* newButton(const QString& objectName, const QString& caption, const QString& tip = {},
                              const char* role = nullptr)
{
    auto* button = named(new QPushButton(caption), objectName, {}, tip);
    button->setProperty("role", role);
    return button;
}

/// Its buttons accept or reject the dialog, by their roles.
inline QDialogButtonBox* newButtonBox(QDialog* dialog, QDialogButtonBox::StandardButtons standard)
{
    auto* buttons = new QDialogButtonBox(standard);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

/// A narrow list from which to pick one size.
inline QListWidget* newSizeList()
{
    auto* list = new QListWidget;
    list->setAccessibleName("Size");
    list->setFrameShape(QFrame::NoFrame);
    list->setFixedWidth(list->fontMetrics().horizontalAdvance("88888888 KiB") + 12);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return list;
}

} // namespace mpilens
