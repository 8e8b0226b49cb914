// What the terms in headings and captions mean, for their tooltips.
#pragma once

#include <string>

namespace mpilens
{

/// Plain text; empty for a term that needs no explaining. A capital first letter makes no difference.
std::string definitionOf(const std::string& term);

} // namespace mpilens
