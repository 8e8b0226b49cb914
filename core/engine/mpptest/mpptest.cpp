#include "core/engine/mpptest/mpptest.h"

#include "core/base/error.h"
#include "core/engine/engine.h"

#include <cstring>
#include <fstream>

namespace mpilens
{
namespace
{

/// mpptest appends, and its users' scripts collect several runs in one file that way.
void append(const std::string& path, const std::string& text)
{
    if (!(std::ofstream(path, std::ios::app) << text << std::flush))
        throw RunError("cannot write to {}: {}. Choose another -fname.", path, std::strerror(errno));
}

void deliver(const MpptestOutput& output, const MpptestStyle& style)
{
    if (style.dialect != "cit")
        append(mpptestDataFile(style), output.data);
    if (style.file.empty())
        fmt::print("{}", output.script);
    else
        append(style.file, output.script);
}

} // namespace

void runMpptest(const World& world, std::span<const std::string> words)
{
    const MpptestRequest request = translateMpptest(words);
    const Benchmark& benchmark = benchmarkNamed(request.benchmark);
    workloadOf(benchmark, request.options, world.size());

    // Find out now, and not after measuring, that the files cannot be written.
    world.refuseIfAny(world.rank() == 0 ? problemOf([&] { deliver({}, request.style); }) : "");

    std::string records;
    runEngine(world, {benchmark, request.options, "", false}, [&](const std::string& lines) { records += lines; });
    if (world.rank() != 0)
        return;
    const Run run = readRecords(records, "mpptest", applyCatalogue);
    for (const auto& warning : run.warnings)
        fmt::print(stderr, "mpilens-engine: {}\n", warning);
    deliver(mpptestOutput(run, request.style), request.style);
}

} // namespace mpilens
