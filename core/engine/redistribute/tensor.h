// One rank's storage, and the values that belong in it. The check works from the definition of the layout, and
// shares nothing with the plan that the kernels follow.
#pragma once

#include "core/plan/tensorplan.h"

namespace mpilens
{

/// Zeros that cost nothing until touched, in huge pages where the system allows, which makes first touches cheap.
class Doubles
{
public:
    explicit Doubles(Bytes count);
    Doubles(const Doubles&) = delete;
    Doubles& operator=(const Doubles&) = delete;
    ~Doubles();

    double* data() const { return m_data; }

private:
    std::size_t m_mappedBytes;
    void* m_mapped;
    double* m_data;
};

/// An element holds one more than its place in the whole tensor; padding holds zero.
void fillTensor(double* storage, const CyclicLayout& layout, Bytes edge, int rank);
bool holdsTensor(const double* storage, const CyclicLayout& layout, Bytes edge, int rank);

} // namespace mpilens
