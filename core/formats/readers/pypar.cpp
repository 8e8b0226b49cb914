// pypar's timing table: whole µs per hop of a ring, as minimum, mean and maximum.
#include "core/formats/readers/columns.h"
#include "core/formats/readers/reader.h"

namespace mpilens::formats
{
namespace
{

class PyparReader : public Reader
{
public:
    using Reader::Reader;

    bool take(const Line& line) override
    {
        if (isDigit(line.text.front()))
            return table && takeRow(line);
        if (line.text.starts_with("MAXM")) {
            close();
            m_ranks = rankCount(firstWord(after(line.text, "processors =")));
        } else if (line.text.starts_with("Bytes transferred") && holds(line.text, "micro seconds")) {
            out.nameTool("pypar");
            table = &out.start({.name = "pypar" + ranksSuffix(m_ranks),
                                .benchmark = "ring",
                                .ranks = m_ranks,
                                .traits = {Span::OneWay, TimeStatistic::Mean, RankClock::FirstRank}},
                               line.number);
            m_ranks = 0;
        } else if (table && line.text.starts_with("Linear regression")) {
            close();
            return false;
        } else {
            return table && (line.words[0] == "min" || line.text.starts_with("---"));
        }
        return true;
    }

private:
    bool takeRow(const Line& line)
    {
        static const PrintedColumn columns[] = {{PrintedColumn::Size},
                                                {PrintedColumn::Minimum, micro},
                                                {PrintedColumn::Time, micro},
                                                {PrintedColumn::Maximum, micro}};
        auto row = readRow(columns, line.words);
        if (!row)
            return false;
        if (row->reported.minimum == 0)
            out.warn("pypar truncates times to whole microseconds, so a time of 0 means less than 1 µs");
        row->reported.mean = row->reported.time;
        addRow(std::move(*row));
        return true;
    }

    int m_ranks = 0;
};

} // namespace

std::unique_ptr<Reader> pyparReader(Collector& collector)
{
    return std::make_unique<PyparReader>(collector);
}

} // namespace mpilens::formats
