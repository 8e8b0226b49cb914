// Runs a benchmark under a real mpirun, and reads what it saved.
#pragma once

#include "core/base/text.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/support/program.h"

namespace mpilens
{

struct Trial {
    test::Outcome outcome;
    Run run;
};

inline Trial attempt(const std::string& line, const test::Variables& variables = {})
{
    const test::Sandbox sandbox;
    Trial trial{sandbox.mpilens(split("run " + line + " --oversubscribe -o out.mpilens", ' '), variables)};
    if (const std::string text = test::readFile(sandbox.path("out.mpilens")); !text.empty())
        trial.run = readRecords(text, "out.mpilens", applyCatalogue);
    return trial;
}

} // namespace mpilens
