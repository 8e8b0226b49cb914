#include "core/launch/storedjson.h"

#include "core/base/error.h"
#include "core/formats/open.h"
#include "core/formats/writefile.h"

#include <QDir>

namespace mpilens
{
namespace
{

constexpr int storedVersion = 1;

} // namespace

void readStored(const std::string& path, const std::function<void(const CheckedJson&)>& read)
{
    if (!QFile::exists(QString::fromStdString(path)))
        return;
    const std::string text = loadText(path);
    int version = 0;
    try {
        const CheckedJson object = CheckedJson::parse(text);
        version = object.value("version", 0);
        if (version < 1)
            throw std::invalid_argument("it has no version");
        if (version <= storedVersion)
            read(object);
    } catch (const std::exception& error) {
        throw InputError("{} is damaged: {}. Correct the file, or delete it.", path, jsonErrorText(error));
    }
    if (version > storedVersion)
        throw InputError("{} has format version {}, and this mpilens reads up to {}. Use a newer mpilens.", path,
                         version, storedVersion);
}

void writeStored(const std::string& path, CheckedJson object)
{
    object["version"] = storedVersion;
    QDir().mkpath(QFileInfo(QString::fromStdString(path)).path());
    writeFile(path, object.dump(4, ' ', false, CheckedJson::error_handler_t::replace) + '\n');
    // Set-up lines and variables may hold secrets.
    QFile::setPermissions(QString::fromStdString(path), QFile::ReadOwner | QFile::WriteOwner);
}

const CheckedJson& storedMember(const CheckedJson& object, const char* key)
{
    static const CheckedJson none;
    return object.contains(key) ? object[key] : none;
}

std::string storedText(const CheckedJson& object, const char* key)
{
    const CheckedJson& text = storedMember(object, key);
    return text.is_string() ? text.get<std::string>() : "";
}

Settings storedSettings(const CheckedJson& object, const char* key)
{
    Settings settings;
    for (const auto& option : storedMember(object, key).items())
        for (const CheckedJson& value : option.value())
            if (value.is_primitive())
                settings.values[option.key()].push_back(value.is_string() ? value.get<std::string>() : value.dump());
    return settings;
}

} // namespace mpilens
