#include "core/engine/benchmarks/layout.h"

#include "core/base/error.h"
#include "core/engine/benchmarks/payload.h"

#include <array>
#include <climits>

namespace mpilens
{
namespace
{

constexpr Bytes doubleBytes = sizeof(double);

int strideOf(const Settings& settings)
{
    return settings.has("stride") ? settings.integer("stride") : 1;
}

/// MPI-3 counts are int, so a larger message travels as one element: whole gibibytes, then the rest.
void describeHuge(Bytes bytes, Datatype& type)
{
    Datatype chunk;
    MPI_Type_contiguous(static_cast<int>(gibibyte), MPI_BYTE, chunk.out());
    const std::array counts = {static_cast<int>(bytes / gibibyte), static_cast<int>(bytes % gibibyte)};
    const std::array<MPI_Aint, 2> places = {0, bytes / gibibyte * gibibyte};
    const std::array<MPI_Datatype, 2> types = {chunk, MPI_BYTE};
    MPI_Type_create_struct(2, counts.data(), places.data(), types.data(), type.out());
}

} // namespace

Layout::Layout(const Settings& settings, Bytes bytes) : m_bytes(bytes), m_stride(strideOf(settings))
{
    const std::string layout = settings.text("layout");
    const auto doubles = static_cast<int>(bytes / doubleBytes);
    if (layout == "vector") {
        MPI_Type_vector(doubles, 1, m_stride, MPI_DOUBLE, m_derived.out());
        m_count = doubles > 0 ? 1 : 0; // Open MPI 5.0 never completes a put or a get of one empty type.
    } else if (layout == "resized") {
        MPI_Type_create_resized(MPI_DOUBLE, 0, m_stride * doubleBytes, m_derived.out());
        m_count = doubles;
    } else if (bytes > INT_MAX) {
        describeHuge(bytes, m_derived);
    } else {
        m_count = static_cast<int>(bytes);
        return;
    }
    m_type = m_derived;
    MPI_Type_commit(&m_type);
}

Bytes Layout::spanOf(const Settings& settings, Bytes bytes)
{
    if (settings.has("layout") && settings.has("stride") && bytes / doubleBytes > INT_MAX)
        throw InputError("--sizes: a strided message has at most {} doubles. Use smaller sizes.", INT_MAX);
    return bytes * strideOf(settings);
}

bool Layout::holdsPayload(const char* received, int rank, Bytes offset) const
{
    const Bytes piece = m_stride == 1 ? m_bytes : doubleBytes;
    for (Bytes at = 0; at < span(); at += piece * m_stride)
        if (!isPayload({received + at, static_cast<std::size_t>(piece)}, rank, offset + at))
            return false;
    return true;
}

} // namespace mpilens
