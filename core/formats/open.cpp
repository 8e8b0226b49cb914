#include "core/formats/open.h"

#include "core/result/error.h"
#include "core/result/records.h"

#include <cstring>
#include <fstream>
#include <sstream>

namespace mpilens
{

Run openRun(const std::string& path)
{
    const std::ifstream file(path, std::ios::binary);
    if (!file)
        throw InputError("{}: {}.", path, std::strerror(errno));
    std::ostringstream text;
    text << file.rdbuf();
    return readRecords(text.view(), path);
}

} // namespace mpilens
