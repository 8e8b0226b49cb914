#include "core/analysis/textbooksource.h"

#include "core/analysis/textbook.h"
#include "core/base/error.h"

#include <filesystem>

namespace mpilens
{
namespace
{

/// `reason` gets why the last curve that was tried cannot serve.
std::optional<TextbookSource> firstMessageTime(const FileCurves& file, bool onlyPingPongs, Statistic statistic,
                                               std::string& reason)
{
    for (std::size_t index = 0; index < file.curves.size(); ++index) {
        const Curve& curve = file.curves[index];
        if (onlyPingPongs && curve.series.traits.pattern != Pattern::PingPong)
            continue;
        Fit fit = fitCurve(curve, {.statistic = statistic});
        reason = whyNotMessageTime(curve, fit);
        if (reason.empty())
            return TextbookSource{0, index, fmt::format("'{}' in {}", curve.series.name, file.file), std::move(fit)};
    }
    return std::nullopt;
}

} // namespace

std::optional<TextbookSource> nearestPingPong(std::span<const FileCurves> files, std::size_t own, Statistic statistic)
{
    const auto folderOf = [&](std::size_t file) { return std::filesystem::path(files[file].file).parent_path(); };
    std::vector<std::size_t> order = {own};
    for (const bool beside : {true, false})
        for (std::size_t file = files.size(); file-- > 0;)
            if (file != own && (folderOf(file) == folderOf(own)) == beside)
                order.push_back(file);
    for (const std::size_t file : order) {
        std::string reason;
        if (auto source = firstMessageTime(files[file], true, statistic, reason)) {
            source->file = file;
            return source;
        }
    }
    return std::nullopt;
}

TextbookSource namedPingPong(const FileCurves& file, Statistic statistic)
{
    std::string reason = "it holds no series";
    for (const bool onlyPingPongs : {true, false})
        if (auto source = firstMessageTime(file, onlyPingPongs, statistic, reason))
            return std::move(*source);
    throw InputError("{} cannot give the time of one message: {}. Give a run of 'mpilens run pingpong'.", file.file,
                     reason);
}

} // namespace mpilens
