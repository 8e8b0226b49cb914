#include "core/formats/open.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/filekind.h"
#include "core/formats/joblog.h"
#include "core/formats/readers/reader.h"
#include "core/formats/table/table.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace mpilens
{
namespace
{

constexpr std::size_t blockBytes = 64 * kibibyte;

/// Only the start is looked at: a log whose node crashed can hold zeros further on.
void requireText(std::string_view text, const std::string& source)
{
    if (text.substr(0, 1024).find('\0') != std::string_view::npos)
        throw InputError("{}: this is a binary file, not text. Unpack an archive, and save a spreadsheet or UTF-16 "
                         "text as UTF-8.",
                         source);
}

/// The coordinates in a drawing would pass for a table of sizes and times.
void refuseDrawing(std::string_view text, const std::string& source)
{
    const std::string_view start = trimmed(text.substr(0, 1024));
    const bool isMarkup = start.starts_with("<?xml") || start.starts_with("<svg") || start.starts_with("<!DOCTYPE");
    if (start.starts_with("%PDF-") || (isMarkup && text.find("<svg") != std::string_view::npos))
        throw InputError("{}: this is a figure or a report, not a result file. Give the results that it was made from.",
                         source);
}

void requireWithinLimit(std::uintmax_t bytes, const std::string& source)
{
    if (bytes > maxFileBytes)
        throw InputError("{}: too large: the limit is {}. Split the file, or filter out what is not results.", source,
                         formatBytes(maxFileBytes));
}

} // namespace

std::string loadText(const std::string& path)
{
    const bool piped = path == "-";
    const auto closeFile = [](std::FILE* file) { std::fclose(file); };
    const std::unique_ptr<std::FILE, decltype(closeFile)> opened(piped ? nullptr : std::fopen(path.c_str(), "rb"));
    std::FILE* const file = piped ? stdin : opened.get();
    if (!file)
        throw InputError("{}: {}.", path, std::strerror(errno));
    std::string text;
    std::error_code unsized;
    if (const auto bytes = std::filesystem::file_size(path, unsized); !piped && !unsized) {
        requireWithinLimit(bytes, path);
        text.reserve(bytes);
    }
    std::vector<char> block(blockBytes);
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
        requireWithinLimit(text.size() + count, path);
        text.append(block.data(), count);
        requireText(text, path);
    }
    if (std::ferror(file))
        throw InputError("{}: {}.", path, std::strerror(errno));
    return text;
}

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
    Run recorded;
    if (!readJsonDocument(text, collector) && !readExportedCsv(text, collector))
        recorded = readJobLog(text, collector);
    if (recorded.tool.empty() && !collector.recognised()) {
        Collector tables(source, options);
        tables.fail(collector.failure());
        readTables(text, tables);
        return tables.finish({});
    }
    if (options.concernTables())
        collector.warn("its format fixes its columns and units, so the options for hand-made tables were not applied");
    return collector.finish(std::move(recorded));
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
