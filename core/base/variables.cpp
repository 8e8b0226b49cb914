#include "core/base/variables.h"

#include "core/base/text.h"

#include <algorithm>

namespace mpilens
{
namespace
{

bool isSecretName(std::string_view name)
{
    const std::string text = replaced(lowerCase(name), "-", "_");
    for (const char* part : {"secret", "token", "passw", "passphrase", "credential", "cookie"})
        if (text.find(part) != std::string::npos && text.find("tokenizer") == std::string::npos)
            return true;
    // InfiniBand's partition keys and remote keys are settings.
    return std::ranges::any_of(split(text, '_'), [](const std::string& word) {
        return word == "auth" || word == "pass" || word == "pw" ||
               (word.ends_with("key") && word != "pkey" && word != "rkey");
    });
}

bool isSecretValue(std::string_view value)
{
    constexpr std::size_t shortestToken = 20;
    for (const char* prefix : {"ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "AKIA", "ASIA", "sk-", "xox", "hf_",
                               "eyJ", "nvapi-", "Bearer ", "-----BEGIN"})
        if (value.starts_with(prefix) && value.size() >= shortestToken)
            return true;
    // An address with a password: scheme://user:password@host.
    const auto scheme = value.find("://");
    const auto rest = scheme == std::string_view::npos ? "" : value.substr(scheme + 3);
    const auto at = rest.substr(0, rest.find('/')).find('@');
    return at != std::string_view::npos && rest.find(':') < at;
}

} // namespace

bool looksSecret(std::string_view name, std::string_view value)
{
    return !value.empty() && (isSecretName(name) || isSecretValue(value));
}

std::vector<std::string> secretsIn(const std::vector<std::string>& words)
{
    std::vector<std::string> secrets;
    std::string_view flag;
    for (const std::string_view word : words) {
        // One word may hold several settings, as --export=ALL,TOKEN=x does. A secret runs to the word's end.
        std::string_view name = word.starts_with('-') || word.find('=') != std::string_view::npos ? "" : flag;
        std::string_view value = word;
        while (!looksSecret(name, value) && value.find('=') != std::string_view::npos) {
            name = value.substr(0, value.find('='));
            value.remove_prefix(name.size() + 1);
        }
        if (looksSecret(name, value))
            secrets.emplace_back(value);
        flag = word.starts_with('-') && word.find('=') == std::string_view::npos ? word : "";
    }
    return secrets;
}

} // namespace mpilens
