#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/resulttext.h"
#include "ui/parts/richtext.h"

namespace mpilens
{

DetailTab fitTab()
{
    QTextBrowser* browser = newBrowser("Fit");
    browser->setOpenLinks(false);
    return {browser, [browser](const Presentation& presentation) { showHtml(*browser, fitTabHtml(presentation)); }};
}

} // namespace mpilens
