// What each kind of data that is not a curve provides. The kinds are listed in core/result/dataset.h.
#pragma once

#include "core/base/jsonfwd.h"
#include "core/result/series.h"

#include <concepts>
#include <functional>

namespace mpilens
{

/// A masked report gives hosts aliases of their own.
enum class TextKind { Host, Other };
using TextVisitor = std::function<void(std::string& text, TextKind kind)>;

enum class ExportLayout { Json, RowPerPoint, RowPerSample };

/// Where a data set exports itself. One of these calls is enough.
class ExportSink
{
public:
    virtual ~ExportSink() = default;

    /// It is exported among the curves.
    virtual void addSeries(Series series) = 0;
    /// For ExportLayout::Json: a member of the run's list `key`.
    virtual void addJson(const char* key, nlohmann::ordered_json json) = 0;
    /// For the other layouts: a CSV row under a header of its own. The sink puts the column "file" before both.
    /// An empty row gives the header alone.
    virtual void addRow(std::string_view header, std::string_view row) = 0;
};

template <typename Kind>
concept KindOfData = requires(Kind data, const CheckedJson& record, int launch, ExportSink& sink, TextVisitor visit) {
    /// Unique within its run.
    { data.name } -> std::same_as<std::string&>;
    /// For messages: "map of pairs".
    { Kind::noun } -> std::convertible_to<std::string_view>;
    /// The kinds of the records that declaredBy() and append() take.
    { Kind::declarationRecord } -> std::convertible_to<std::string_view>;
    { Kind::dataRecord } -> std::convertible_to<std::string_view>;
    /// Nothing if the record declares something else. This and append() throw as CheckedJson does for a damaged record.
    { Kind::declaredBy(record) } -> std::same_as<std::optional<Kind>>;
    data.append(record, launch);
    /// Whether a later launch that declares the argument adds to this one.
    { data.isContinuedBy(data) } -> std::same_as<bool>;
    data.exportTo(sink, ExportLayout::Json);
    /// Visits every text that a masked report must hide.
    data.forEachText(visit);
};

} // namespace mpilens
