#include "core/schedule/work/work.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace mpilens::schedule
{
namespace
{

constexpr std::array numberFields = {&Work::count,        &Work::bytes, &Work::messages,
                                     &Work::messageBytes, &Work::files, &Work::readLimit};

/// Larger than the caches of one core, so that reads at random offsets come from memory.
constexpr Bytes leastReadFileBytes = 32 * mebibyte;

} // namespace

bool Work::reads() const
{
    return action == Action::Read || action == Action::ReadMapped || action == Action::ReadUncached;
}

Bytes Work::readBytes() const
{
    return std::min(bytes, readLimit > 0 ? readLimit : mostReadBytes);
}

Count Work::readsFor(Count assigned) const
{
    if (bytes == readBytes() || count == 0)
        return assigned;
    const long double pieces = static_cast<long double>(assigned) * bytes / readBytes();
    return static_cast<Count>(std::clamp(std::ceil(pieces), 1.0L, 0x1p62L));
}

Share RoundRobin::assign(Count items)
{
    const Share share{items / ranks, static_cast<int>(items % ranks), cursor, ranks};
    cursor = (cursor + share.extra) % ranks;
    return share;
}

Assignment RoundRobin::assign(const Work& work)
{
    if (work.action == Action::StartJob)
        cursor = static_cast<int>(work.count % ranks);
    if (!work.reads() && work.action != Action::Write && work.action != Action::MakeFolders)
        return {};
    const Share calls = assign(work.count);
    return {calls, assign(work.files)};
}

PairSequence::PairSequence(int ranks) : m_pairs(Count{ranks} * (ranks - 1) / 2), m_step(rankStride % m_pairs) {}

std::pair<int, int> PairSequence::next()
{
    if (m_pairs == 1)
        return {0, 1};
    m_index += m_step;
    m_index -= m_index >= m_pairs ? m_pairs : 0;
    // Exact for a million ranks: the root of a whole number below 2^43 is never rounded up to a whole number.
    const auto higher = static_cast<Count>((1 + std::sqrt(static_cast<double>(1 + 8 * m_index))) / 2);
    return {static_cast<int>(m_index - higher * (higher - 1) / 2), static_cast<int>(higher)};
}

std::string encode(const Work& work)
{
    std::string text(1, static_cast<char>(work.action));
    for (const auto field : numberFields)
        text += fmt::format(":{}", work.*field);
    while (text.ends_with(":0"))
        text.resize(text.size() - 2);
    return text;
}

std::vector<Work> decode(std::string_view text)
{
    std::vector<Work> all;
    for (const auto& item : split(text, ',')) {
        const auto parts = split(item, ':');
        bool valid = !parts.empty() && parts.size() <= numberFields.size() + 1 && parts[0].size() == 1 &&
                     parts[0].find_first_of("jcmrpuwdf") == 0;
        Work& work = all.emplace_back();
        for (std::size_t i = 1; valid && i < parts.size(); ++i) {
            const char* end = parts[i].data() + parts[i].size();
            const auto [stop, error] = std::from_chars(parts[i].data(), end, work.*numberFields[i - 1]);
            valid = error == std::errc() && stop == end && work.*numberFields[i - 1] >= 0;
        }
        if (!valid)
            throw InputError("--work: '{}' is not a kernel. 'mpilens schedule replay' writes this option.", item);
        work.action = static_cast<Action>(parts[0][0]);
    }
    return all;
}

Footprint footprintOf(std::span<const Work> work, int ranks)
{
    Footprint most;
    const auto raise = [](auto& peak, auto value) { peak = std::max(peak, value); };
    for (const Work& one : work) {
        const Assignment assign = RoundRobin{ranks}.assign(one);
        if (one.action == Action::Communicate) {
            raise(most.buffer, std::max(one.bytes, one.messageBytes));
        } else if (one.action == Action::FillMemory) {
            raise(most.filled, one.bytes);
        } else if (one.action == Action::Write) {
            raise(most.buffer, one.bytes);
            raise(most.written, static_cast<double>(assign.calls.most()) * static_cast<double>(one.bytes));
            raise(most.files, assign.files.most());
        } else if (one.reads() && one.count > 0) {
            raise(most.buffer, one.readBytes());
            raise(one.action == Action::ReadUncached ? most.uncachedFile : most.cachedFile,
                  std::max(one.readBytes(), leastReadFileBytes));
        }
    }
    return most;
}

} // namespace mpilens::schedule
