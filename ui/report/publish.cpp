#include "ui/report/publish.h"

#include "core/formats/writefile.h"
#include "core/result/error.h"
#include "core/result/text.h"
#include "ui/parts/background.h"
#include "ui/report/compose.h"

#include <QTimer>

#include <filesystem>

namespace mpilens
{
namespace
{

using Done = std::function<void(const std::string&)>;

void writeDraft(const Draft& draft, const std::string& path)
{
    const QByteArray bytes = draft.medium == Medium::Html ? reportHtml(draft) : reportPdf(draft);
    writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

void drawFrom(QObject* owner, const std::shared_ptr<Draft>& draft, std::size_t next, const std::string& path,
              const Done& done)
{
    if (next == draft->pictures.size()) {
        inBackground(owner, [draft, path] { return problemOf([&] { writeDraft(*draft, path); }); }, done);
        return;
    }
    Picture& picture = draft->pictures[next];
    picture.svg = svgOf(picture.drawing, picture.page);
    QTimer::singleShot(1, owner, [=] { drawFrom(owner, draft, next + 1, path, done); });
}

} // namespace

Medium mediumFor(const std::string& path)
{
    const std::string extension = lowerCase(std::filesystem::path(path).extension().string());
    if (extension != ".html" && extension != ".htm" && extension != ".pdf")
        throw InputError("{}: the name does not say which format to write. End it in .html or .pdf.", path);
    return extension == ".pdf" ? Medium::Pdf : Medium::Html;
}

Draft writeReport(const Subject& subject, const std::string& path)
{
    Draft draft = composeReport(subject, mediumFor(path));
    for (Picture& picture : draft.pictures)
        picture.svg = svgOf(picture.drawing, picture.page);
    writeDraft(draft, path);
    return draft;
}

void writeReportLater(QObject* owner, const Subject& subject, const std::string& path, const Done& done)
{
    const auto draft = std::make_shared<Draft>();
    inBackground(
        owner, [=] { return problemOf([&] { *draft = composeReport(subject, mediumFor(path)); }); },
        [=](const std::string& problem) { problem.empty() ? drawFrom(owner, draft, 0, path, done) : done(problem); });
}

} // namespace mpilens
