#include "core/base/settings.h"

#include "core/base/text.h"

namespace mpilens
{

std::vector<std::string> Settings::list(const std::string& name) const
{
    const auto found = values.find(name);
    return found == values.end() ? std::vector<std::string>() : found->second;
}

std::string Settings::text(const std::string& name) const
{
    return joined(list(name), ",");
}

int Settings::integer(const std::string& name) const
{
    return static_cast<int>(number(name));
}

double Settings::number(const std::string& name) const
{
    return parseNumber(text(name)).value();
}

double Settings::seconds(const std::string& name) const
{
    return parseSeconds(text(name)).value();
}

Bytes Settings::bytes(const std::string& name) const
{
    return parseBytes(text(name)).value();
}

} // namespace mpilens
