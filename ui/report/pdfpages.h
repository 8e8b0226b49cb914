// Lets a text document paint a report's pictures as vectors.
#pragma once

#include "core/view/report/document.h"

#include <QObject>
#include <QTextObjectInterface>

namespace mpilens
{

class VectorPictures : public QObject, public QTextObjectInterface
{
    Q_OBJECT
    Q_INTERFACES(QTextObjectInterface)

public:
    explicit VectorPictures(const ReportDocument& report) : m_report(report) {}

    QSizeF intrinsicSize(QTextDocument* document, int position, const QTextFormat& format) override;
    void drawObject(QPainter* painter, const QRectF& area, QTextDocument* document, int position,
                    const QTextFormat& format) override;

private:
    const ReportDocument& m_report;
};

} // namespace mpilens
