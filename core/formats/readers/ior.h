// What IOR's text and JSON readers share: joining the tests of a sweep over transfer sizes into curves.
#pragma once

#include "core/formats/collector.h"

namespace mpilens::formats
{

struct IorTest {
    std::string api;
    std::string access; ///< "file-per-process" or "single-shared-file".
    int tasks = 0;
};

class IorCurves
{
public:
    explicit IorCurves(Collector& collector) : m_collector(collector) {}

    void startTest() { m_current.clear(); }
    /// A test continues the last curve of its kind unless that has its size already. Iterations become samples.
    void add(const IorTest& test, const std::string& operation, Point row, long line);

private:
    Collector& m_collector;
    std::map<std::string, SeriesBuilder*> m_latest;
    std::map<std::string, SeriesBuilder*> m_current;
};

} // namespace mpilens::formats
