#include "core/base/variables.h"

#include "core/base/text.h"

#include <algorithm>
#include <fstream>
#include <set>

namespace mpilens
{
namespace
{

bool isSecretName(std::string_view name)
{
    const std::string text = replaced(lowerCase(name), "-", "_");
    for (const char* part :
         {"secret", "token", "passw", "passphrase", "credential", "cookie", "authoriz", "jwt", "_pwd"})
        if (text.find(part) != std::string::npos && text.find("tokenizer") == std::string::npos)
            return true;
    // InfiniBand's partition keys and remote keys are settings.
    return std::ranges::any_of(split(text, '_'), [](std::string word) {
        word.erase(word.find_last_not_of("0123456789") + 1);
        return word == "auth" || word == "pass" || word == "pw" || word.ends_with("keys") ||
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
    if (lowerCase(value).starts_with("authorization:"))
        return true;
    // An address with a password: scheme://user:password@host.
    const auto scheme = value.find("://");
    const auto rest = scheme >= value.find('=') ? "" : value.substr(scheme + 3);
    const auto at = rest.substr(0, rest.find('/')).find('@');
    return at != std::string_view::npos && rest.find(':') < at;
}

/// Where the secret in a word begins; it runs to the word's end. `name` is what the word is the value of, if anything.
/// One word may hold several settings, as --export=ALL,TOKEN=x does.
std::size_t secretOffset(std::string_view name, std::string_view word)
{
    for (std::size_t offset = 0; offset < word.size();) {
        const std::string_view rest = word.substr(offset);
        const auto equals = rest.find('=');
        // Switches and sizes are named after keys too.
        const bool isSmallNumber = rest.size() <= 3 && parseNumber(rest);
        if ((isSecretName(name) && !isSmallNumber) || isSecretValue(rest))
            return offset;
        if (equals == std::string_view::npos)
            break;
        name = rest.substr(0, equals);
        name.remove_prefix(name.find_last_of(", ") + 1);
        offset += equals + 1;
    }
    return std::string_view::npos;
}

} // namespace

bool tunesMpi(std::string_view name)
{
    return std::ranges::any_of(tuningPrefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

std::string variableOrEmpty(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

int allocatedNodes()
{
    for (const char* name : {"SLURM_JOB_NUM_NODES", "PBS_NUM_NODES", "FLUX_JOB_NNODES"})
        if (const auto count = parseNumber(variableOrEmpty(name)))
            return static_cast<int>(std::clamp(*count, 0.0, 1e6));
    // PBS Professional lists a node for each slot, and LSF each node with its slot count.
    std::set<std::string> names;
    std::ifstream nodeFile(variableOrEmpty("PBS_NODEFILE"));
    for (std::string name; nodeFile >> name;)
        names.insert(name);
    for (const std::string& word : split(variableOrEmpty("LSB_MCPU_HOSTS"), ' '))
        if (!word.empty() && !parseNumber(word))
            names.insert(word);
    return static_cast<int>(names.size());
}

std::vector<std::string> withoutSecrets(std::vector<std::string> words, std::vector<std::string>* secrets)
{
    const auto isBareFlag = [&](std::size_t index) {
        return words[index].starts_with('-') && words[index].find('=') == std::string::npos;
    };
    for (std::size_t index = 0; index < words.size(); ++index) {
        // Launchers take a setting as two words after one of these flags.
        const bool isNamed =
            (index > 0 && isBareFlag(index - 1) && !words[index].starts_with('-')) ||
            (index > 1 && !words[index].starts_with('-') && words[index - 1].find('=') == std::string::npos &&
             std::ranges::count(std::array{"--mca", "-mca", "-genv", "-env"}, words[index - 2]) > 0);
        const std::size_t offset = secretOffset(isNamed ? words[index - 1] : "", words[index]);
        if (offset == std::string::npos)
            continue;
        if (secrets != nullptr)
            secrets->push_back(words[index].substr(offset));
        words[index].replace(offset, std::string::npos, hiddenValue);
    }
    return words;
}

bool holdsSecret(const std::string& setting)
{
    return secretOffset("", setting) != std::string::npos;
}

} // namespace mpilens
