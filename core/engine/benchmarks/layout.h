// How a message of some size lies in memory, as MPI wants it told: a count and a datatype.
#pragma once

#include "core/engine/handles.h"
#include "core/plan/option.h"

namespace mpilens
{

class Layout
{
public:
    Layout(const Settings& settings, Bytes bytes);

    /// The memory that such a message stretches over.
    static Bytes spanOf(const Settings& settings, Bytes bytes);

    int count() const { return m_count; }
    MPI_Datatype type() const { return m_type; }
    Bytes span() const { return m_bytes * m_stride; }

    /// Whether the message at `received` is the one that `rank` has at `offset` in its send buffer.
    bool holdsPayload(const char* received, int rank, Bytes offset) const;

private:
    Bytes m_bytes;
    int m_stride; ///< In doubles; 1 for contiguous data.
    int m_count = 1;
    MPI_Datatype m_type = MPI_BYTE;
    Datatype m_derived;
};

} // namespace mpilens
