// 'mpilens-engine mpptest': mpptest's flags in, mpptest's columns out, and this engine's measurements in between.
#pragma once

#include "core/result/run.h"

namespace mpilens
{

/// How the results are to be written.
struct MpptestStyle {
    std::string dialect = "cit"; ///< cit, or gnuplot with an optional terminal: gnuplotps, gnuploteps, gnuplotgif.
    std::string file;
    std::string title;
    std::string type; ///< The test's name in the title.
    std::string unit = "bytes";
    Bytes unitBytes = 1;
    bool logScale = false;
    bool header = true;
    bool spread = false;
    bool rate = false;
    bool fit = false;
    bool difference = false;
    bool diagnostics = false;
    bool lastWindow = false;
    std::pair<int, int> column = {1, 1}; ///< This plot's place in a row of plots, and how many there are.
    std::pair<int, int> row = {1, 1};
};

struct MpptestRequest {
    std::string benchmark;
    Settings options;
    MpptestStyle style;
};

/// Throws InputError naming a flag that is unknown, unsupported, or without effect on the chosen test.
MpptestRequest translateMpptest(std::span<const std::string> words);

/// Plot commands, and the rows. C.It has the rows inside the commands; gnuplot has them in a file of their own.
struct MpptestOutput {
    std::string script;
    std::string data;
};

std::string mpptestDataFile(const MpptestStyle& style);
MpptestOutput mpptestOutput(const Run& run, const MpptestStyle& style);

} // namespace mpilens
