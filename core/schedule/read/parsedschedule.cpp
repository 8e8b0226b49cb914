#include "core/schedule/read/parsedschedule.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace mpilens::schedule
{
namespace
{

constexpr std::size_t maxErrors = 20;

} // namespace

std::string Path::text() const
{
    if (parent == nullptr)
        return "$";
    return key.data() != nullptr ? fmt::format("{}.{:.60}", parent->text(), key)
                                 : fmt::format("{}[{}]", parent->text(), index);
}

void ErrorList::add(const Path& path, std::string_view what)
{
    add(m_count < maxErrors ? path.text() : "", what);
}

void ErrorList::add(std::string_view path, std::string_view what)
{
    if (++m_count <= maxErrors)
        m_lines.push_back(fmt::format("{}: {}", path, what));
}

std::vector<std::string> ErrorList::lines() const
{
    auto lines = m_lines;
    if (m_count > maxErrors)
        lines.push_back(fmt::format("and {} more", m_count - maxErrors));
    return lines;
}

void ErrorList::throwIfAny(const std::string& source) const
{
    if (m_count > 0)
        throw InputError("{}: not a valid schedule. Correct {}:\n  {}", source, m_count > 1 ? "these" : "this",
                         joined(lines(), "\n  "));
}

} // namespace mpilens::schedule
