#include "core/formats/open.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/formats/joblog.h"
#include "core/formats/readers/reader.h"
#include "core/formats/table/table.h"

#include <algorithm>
#include <filesystem>

namespace mpilens
{
namespace
{

/// The coordinates in a drawing would pass for a table of sizes and times.
void refuseDrawing(std::string_view text, const std::string& source)
{
    const std::string_view start = trimmed(text.substr(0, 1024));
    const bool isMarkup = start.starts_with("<?xml") || start.starts_with("<svg") || start.starts_with("<!DOCTYPE");
    if (start.starts_with("%PDF-") || (isMarkup && text.find("<svg") != std::string_view::npos))
        throw InputError("{}: this is a figure or a report, not a result file. Give the results that it was made from.",
                         source);
}

} // namespace

Run openRun(const std::string& path, const ReadOptions& options)
{
    return readRun(loadText(path), path, options);
}

Run readRun(std::string_view text, const std::string& source, const ReadOptions& options)
{
    using namespace formats;
    requireWithinLimit(text.size(), source);
    requireText(text, source);
    refuseDrawing(text, source);
    requireResultFile(text, source);
    text = readablePart(text, options);
    if (trimmed(text).empty())
        throw InputError("{}: the file is empty.", source);

    Collector collector(source, options);
    JobLogContents log;
    if (!readJsonDocument(text, collector) && !readExportedCsv(text, collector))
        log = readJobLog(text, collector);
    const auto asTables = [&] {
        Collector tables(source, options);
        tables.fail(collector.failure());
        tables.noteWrongData(collector.corruption());
        tables.noteOrigin(collector.origin());
        readTables(text, tables);
        return tables.finish({});
    };
    if (log.recorded.tool.empty() && !collector.recognised())
        return asTables();

    const bool hasTables = readTablesAmongTools(log.passages, log.strayRows, collector);
    for (const long line : log.strayRows)
        collector.notUnderstood(line);
    if (options.concernTables() && !hasTables)
        collector.warn("its format fixes its columns and units, so the options for hand-made tables were not applied");
    try {
        return collector.finish(std::move(log.recorded));
    } catch (const UnreadableResult& noData) {
        // A tool's title may stand above a table that someone made of its results.
        if (log.passages.empty() || !guessTable(text, options))
            throw;
        try {
            return asTables();
        } catch (const InputError& refusal) {
            UnreadableResult error("{} As a hand-made table{}", noData.what(),
                                   std::string_view(refusal.what()).substr(source.size()));
            error.failure = noData.failure;
            throw UnreadableResult(error);
        }
    }
}

std::vector<std::string> filesIn(const std::string& folder)
{
    namespace fs = std::filesystem;
    std::vector<std::string> files;
    std::error_code error;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
        std::error_code ignored;
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file(ignored) || !entry->exists(ignored)) // A dangling link must not go unseen.
            files.push_back(entry->path().string());
        if (files.size() > maxFolderFiles)
            throw InputError("{}: it holds more than {} files. Open a folder inside it.", folder, maxFolderFiles);
    }
    if (error)
        throw InputError("{}: {}.", folder, error.message());
    std::ranges::sort(files);
    return files;
}

} // namespace mpilens
