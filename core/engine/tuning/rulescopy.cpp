#include "core/engine/tuning/rulescopy.h"

#include "core/base/variables.h"
#include "core/plan/tunables.h"

#include <fmt/format.h>

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <system_error>

namespace mpilens::tuning
{

std::optional<bool> provideRulesFiles()
{
    std::optional<bool> copied;
    for (const std::string component : {"tuned", "han"}) {
        const std::string variable = fmt::format("OMPI_MCA_coll_{}_dynamic_rules_filename", component);
        const std::string words = variableOrEmpty(fmt::format("{}{}", fileCopyPrefix, variable).c_str());
        if (words.empty())
            continue;
        copied = copied.value_or(false);
        std::ostringstream found;
        found << std::ifstream(variableOrEmpty(variable.c_str())).rdbuf();
        if (wordsOfRules(found.str()) == words)
            continue;
        // The descriptor stays open for as long as the process lives.
        const int copy = memfd_create("rules", MFD_CLOEXEC);
        const std::string text = replaced(words, ",", "\n") + '\n';
        if (copy < 0 || write(copy, text.data(), text.size()) != std::ssize(text))
            throw std::system_error(errno, std::generic_category(), "cannot make a copy of the rules");
        setenv(variable.c_str(), fmt::format("/proc/self/fd/{}", copy).c_str(), 1);
        copied = true;
    }
    return copied;
}

} // namespace mpilens::tuning
