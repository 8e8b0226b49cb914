#include "core/view/schedule/cells.h"

namespace mpilens::schedule
{

std::string formatCount(double value)
{
    if (value < 1e6)
        return value == std::floor(value) ? fmt::format("{:.0f}", value) : formatDigits(value);
    const int power = std::clamp(static_cast<int>(std::log10(value / 0.9995) / 3), 2, 6);
    return fmt::format("{} {}", formatDigits(value / std::pow(1000.0, power)), "MGTPE"[power - 2]);
}

std::string formatDuration(double seconds)
{
    for (const auto& [least, unit, name] : {std::tuple{360000, 86400, "days"}, {7200, 3600, "h"}, {600, 60, "min"}})
        if (seconds >= least)
            return fmt::format("{} {}", formatDigits(seconds / unit), name);
    return seconds == 0 ? "0 s" : formatSeconds(seconds);
}

std::string speedUpText(double secondsBefore, double secondsAfter)
{
    const auto [least, most] = std::minmax(secondsBefore, secondsAfter);
    if (most <= 1.01 * least)
        return "about as fast as";
    const std::string times = least > 0 ? formatDigits(most / least) + " times" : "many times";
    return times + (secondsAfter < secondsBefore ? " as fast as" : " as long as");
}

std::string oneLine(std::string text)
{
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    return text;
}

} // namespace mpilens::schedule
