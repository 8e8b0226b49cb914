// memcpy: a copy within rank 0, by the C library or by a loop over elements.
#include "core/engine/benchmarks/experiment.h"
#include "core/engine/benchmarks/payload.h"

#include <cstring>

namespace mpilens
{
namespace
{

using CopyFunction = void (*)(char* to, const char* from, Bytes bytes, Bytes stride);

void copyByLibrary(char* to, const char* from, Bytes bytes, Bytes /*stride*/)
{
    std::memcpy(to, from, bytes);
}

/// Volatile, or the compiler would turn the loop back into a call to memcpy.
template <typename Element>
void copyByLoop(char* to, const char* from, Bytes bytes, Bytes stride)
{
    auto* target = reinterpret_cast<volatile Element*>(to);
    const auto* origin = reinterpret_cast<const Element*>(from);
    const Bytes end = bytes / Bytes{sizeof(Element)} * stride;
    for (Bytes i = 0; i < end; i += stride)
        target[i] = origin[i];
}

class LocalCopy : public Experiment
{
public:
    explicit LocalCopy(const Setup& setup)
        : Experiment(setup), m_stride(m_settings.has("stride") ? m_settings.integer("stride") : 1)
    {
        static const std::map<std::string, std::pair<CopyFunction, Bytes>> kinds = {
            {"library", {copyByLibrary, 1}},
            {"int", {copyByLoop<std::int32_t>, 4}},
            {"long", {copyByLoop<std::int64_t>, 8}},
            {"double", {copyByLoop<double>, 8}}};
        std::tie(m_copy, m_elementBytes) = kinds.at(m_settings.text("element"));
        m_group = setup.world.split(setup.world.rank() == 0 ? 0 : -1, 0);
        m_buffers = Buffers(m_settings, setup.largestSize * m_stride, setup.lastCacheBytes);
    }

    void select(Bytes bytes) override
    {
        m_bytes = bytes;
        m_buffers.provide({span(), span()});
    }

    void wipe() override { std::memset(m_buffers.receive(m_buffers.upcoming(span())), 0, span()); }

    BatchTime time(int warmUps, int repetitions) override
    {
        double start = 0;
        for (int i = -warmUps; i < repetitions; ++i) {
            if (i == 0)
                start = Clock::now();
            m_lastOffset = m_buffers.next(span());
            m_buffers.beforeSend(m_lastOffset, span());
            m_copy(m_buffers.receive(m_lastOffset), m_buffers.send(m_lastOffset), m_bytes, m_stride);
        }
        const double seconds = m_clock.since(start);
        return {seconds / repetitions, seconds};
    }

    bool intact() override
    {
        const Bytes piece = m_stride == 1 ? m_bytes : m_elementBytes;
        for (Bytes at = m_lastOffset; at < m_lastOffset + span(); at += piece * m_stride)
            if (!isPayload({m_buffers.receive(at), static_cast<std::size_t>(piece)}, 0, at))
                return false;
        return true;
    }

private:
    Bytes span() const { return m_bytes * m_stride; }

    Bytes m_stride;
    CopyFunction m_copy = nullptr;
    Bytes m_elementBytes = 1;
    Bytes m_bytes = 0;
};

} // namespace

std::unique_ptr<Experiment> makeCopy(const Setup& setup)
{
    return std::make_unique<LocalCopy>(setup);
}

} // namespace mpilens
