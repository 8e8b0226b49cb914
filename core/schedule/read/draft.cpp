#include "core/schedule/read/draft.h"

#include "core/result/error.h"
#include "core/result/text.h"

namespace mpilens::schedule
{
namespace
{

constexpr std::size_t mostComplaints = 20;

} // namespace

std::string Path::text() const
{
    if (parent == nullptr)
        return "$";
    return key.data() != nullptr ? fmt::format("{}.{:.60}", parent->text(), key)
                                 : fmt::format("{}[{}]", parent->text(), index);
}

void Complaints::add(const Path& path, std::string_view what)
{
    add(m_count < mostComplaints ? path.text() : "", what);
}

void Complaints::add(std::string_view path, std::string_view what)
{
    if (++m_count <= mostComplaints)
        m_lines.push_back(fmt::format("{}: {}", path, what));
}

std::vector<std::string> Complaints::lines() const
{
    auto lines = m_lines;
    if (m_count > mostComplaints)
        lines.push_back(fmt::format("and {} more", m_count - mostComplaints));
    return lines;
}

void Complaints::refuse(const std::string& source) const
{
    if (m_count > 0)
        throw InputError("{}: not a valid schedule. Correct {}:\n  {}", source, m_count > 1 ? "these" : "this",
                         joined(lines(), "\n  "));
}

} // namespace mpilens::schedule
