#include "core/schedule/read/json.h"

#include <fmt/format.h>

namespace mpilens::schedule
{

std::string withoutCode(const Json::exception& error)
{
    const std::string_view text = error.what();
    return fmt::format("{:.200}", text.substr(text.find("] ") + 2));
}

std::string syntaxError(std::string_view text)
{
    try {
        // No value is kept, since only the position of the error is needed.
        const Json nothing = Json::parse(text, [](int, Json::parse_event_t event, Json&) {
            return event != Json::parse_event_t::key && event != Json::parse_event_t::value;
        });
        return {};
    } catch (const Json::exception& error) {
        return withoutCode(error);
    }
}

} // namespace mpilens::schedule
