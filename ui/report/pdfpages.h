// Lets a text document paint a draft's pictures as vectors.
#pragma once

#include "ui/report/draft.h"

#include <QObject>
#include <QTextObjectInterface>

namespace mpilens
{

class VectorPictures : public QObject, public QTextObjectInterface
{
    Q_OBJECT
    Q_INTERFACES(QTextObjectInterface)

public:
    explicit VectorPictures(const Draft& draft) : m_draft(draft) {}

    QSizeF intrinsicSize(QTextDocument* document, int position, const QTextFormat& format) override;
    void drawObject(QPainter* painter, const QRectF& area, QTextDocument* document, int position,
                    const QTextFormat& format) override;

private:
    const Draft& m_draft;
};

} // namespace mpilens
