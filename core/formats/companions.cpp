#include "core/formats/companions.h"

#include <utility>

namespace mpilens
{

Companion companionKindOf(std::string_view text)
{
    const auto first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (first == std::string_view::npos || text[first] != '{')
        return Companion::None;
    for (const auto& [tag, kind] : {std::pair{R"("MPILENS-WORKSPACE")", Companion::Workspace},
                                    {R"("KRONOS-KSCHEDULE-MAGIC")", Companion::Schedule},
                                    {R"("KRONOS-KSF-MAGIC")", Companion::Schedule},
                                    {R"("KRONOS-KRESULTS-MAGIC")", Companion::KronosResults},
                                    {R"("KRONOS-KRF-MAGIC")", Companion::KronosResults},
                                    {R"("MPILENS-PROFILE")", Companion::Profile}})
        if (text.find(tag) != std::string_view::npos)
            return kind;
    return Companion::None;
}

void refuseCompanion(std::string_view text, const std::string& source)
{
    switch (companionKindOf(text)) {
    case Companion::Schedule:
        throw IsSchedule("{}: this is a Kronos schedule, which holds work and no times. Use 'mpilens schedule show'.",
                         source);
    case Companion::KronosResults:
        throw InputError("{}: these are Kronos's results, which need their schedule. Use 'mpilens schedule show "
                         "SCHEDULE --measured FILE'.",
                         source);
    case Companion::Profile:
        throw InputError("{}: this is a machine profile. Use 'mpilens schedule predict SCHEDULE --profile FILE'.",
                         source);
    case Companion::Workspace:
        throw InputError("{}: this is a workspace. Open it in the window, or use 'mpilens report'.", source);
    case Companion::None:
        break;
    }
}

} // namespace mpilens
