#include "core/view/kinds/datasetview.h"

namespace mpilens
{

std::unique_ptr<DataSetView> viewOf(const DataSet& data)
{
    return std::visit(
        []<typename Kind>(const Kind& one) {
            // Declared here for every kind, so that a kind without a view fails to link.
            std::unique_ptr<DataSetView> viewOfKind(const Kind& data);
            return viewOfKind(one);
        },
        data);
}

} // namespace mpilens
