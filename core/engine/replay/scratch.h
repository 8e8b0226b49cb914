// One rank's files in the scratch directory. Each is unlinked as soon as it is made, so that none outlives the
// process, however that ends. Failures are thrown as std::system_error.
#pragma once

#include "core/engine/handles.h"
#include "core/schedule/work/work.h"

#include <random>

namespace mpilens::schedule
{

class Scratch
{
public:
    /// Makes the files that are read.
    Scratch(std::string folder, const Footprint& footprint);

    void read(Action how, Count reads, std::span<char> into);
    void create(Count files);
    /// Appends to the created files in turn.
    void write(Count writes, std::span<const char> bytes);
    void flush();
    /// Gives the created files' space back.
    void release() { m_written.clear(); }
    void makeFolders(Count folders) const;

private:
    struct Source {
        Descriptor file;
        std::string path;
        Bytes bytes = 0;
    };

    Descriptor newFile() const;
    Source newSource(Bytes bytes) const;
    void check(bool success, const char* doing) const;

    std::string m_folder;
    Source m_cached;
    Source m_uncached;
    std::vector<Descriptor> m_written;
    std::mt19937_64 m_random; ///< Unseeded, as in Kronos.
};

} // namespace mpilens::schedule
