#include "core/launch/hosts/store.h"

#include "core/base/error.h"
#include "core/formats/open.h"
#include "core/formats/writefile.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace mpilens
{

QJsonObject readStored(const std::string& path)
{
    if (!QFile::exists(QString::fromStdString(path)))
        return {};
    QJsonParseError error;
    QJsonObject object = QJsonDocument::fromJson(QByteArray::fromStdString(loadText(path)), &error).object();
    const int version = object.value("version").toInt();
    if (version < 1)
        throw InputError("{} is damaged: {}. Mend it, or move it away.", path,
                         error.error ? error.errorString().toStdString() : "it has no version");
    if (version > storedVersion)
        throw InputError("{} has format version {}, and this mpilens reads up to {}. Use a newer mpilens.", path,
                         version, storedVersion);
    return object;
}

void writeStored(const std::string& path, QJsonObject object)
{
    object["version"] = storedVersion;
    QDir().mkpath(QFileInfo(QString::fromStdString(path)).path());
    writeFile(path, QJsonDocument(object).toJson().toStdString());
}

QJsonObject storedFrom(const Settings& settings)
{
    QJsonObject object;
    for (const auto& [name, values] : settings.values) {
        QJsonArray list;
        for (const auto& value : values)
            list.append(value.c_str());
        object[name.c_str()] = list;
    }
    return object;
}

Settings settingsFromStored(const QJsonValue& value)
{
    Settings settings;
    for (const QString& name : value.toObject().keys())
        for (const auto& text : value[name].toVariant().toStringList())
            settings.values[name.toStdString()].push_back(text.toStdString());
    return settings;
}

} // namespace mpilens
