// A report while it is put together: rich text, and the pictures that go in it. All text given to it is escaped.
#pragma once

#include "core/base/text.h"
#include "core/view/figure/picture.h"

#include <functional>

namespace mpilens
{

enum class Medium { Html, Pdf };

/// By the extension. Throws InputError.
Medium mediumFor(const std::string& path);

struct ReportDocument {
    Medium medium = Medium::Html;
    std::string title;
    std::string html; ///< Holds pictureTag(n) where picture n belongs.
    std::vector<Picture> pictures;
    TextTable verdicts; ///< The summary's tables, each of which may be only its headings.
    TextTable measurements;

    void addHeading(int level, const std::string& text);
    /// `style` is empty, "muted" or "command". Empty text adds nothing.
    void addText(const std::string& text, const char* style = "");
    /// Of a long table, the top and a line that says how much is left out.
    void addTable(const TextTable& table, std::size_t leftColumns = 1);
    /// Does nothing for a figure without panels.
    void addFigure(const Figure& figure, const std::string& caption);
    void addPicture(Picture picture);
    /// What `add` adds opens on a click, and is left out on paper.
    void addFolded(const std::string& caption, const std::function<void()>& add);

    std::string pictureTag(std::size_t index) const;
};

/// One HTML file that loads nothing and runs nothing. The pictures must have been drawn.
std::string reportHtml(const ReportDocument& report);

} // namespace mpilens
