#include "core/engine/tuning/controlvariables.h"

#include "core/base/descriptor.h"

#include <array>
#include <cstring>

namespace mpilens::tuning
{
namespace
{

using VariableHandle = Handle<MPI_T_cvar_handle, MPI_T_cvar_handle_free>;

bool startToolInterface()
{
    int provided = 0;
    return MPI_T_init_thread(MPI_THREAD_SINGLE, &provided) == MPI_SUCCESS;
}

} // namespace

ControlVariables::ControlVariables() : m_started(startToolInterface()) {}

ControlVariables::~ControlVariables()
{
    if (m_started)
        MPI_T_finalize();
}

std::optional<ControlVariables::Variable> ControlVariables::find(const std::string& name) const
{
    Variable variable;
    if (!m_started || MPI_T_cvar_get_index(name.c_str(), &variable.index) != MPI_SUCCESS)
        return std::nullopt;
    std::vector<char> description(8192);
    int length = static_cast<int>(description.size()) - 1;
    int nameLength = 0;
    int verbosity = 0;
    int binding = 0;
    int scope = 0;
    if (MPI_T_cvar_get_info(variable.index, nullptr, &nameLength, &verbosity, &variable.type, &variable.enumeration,
                            description.data(), &length, &binding, &scope) != MPI_SUCCESS)
        return std::nullopt;
    variable.description = description.data();
    return variable;
}

std::vector<char> ControlVariables::read(const Variable& variable)
{
    VariableHandle handle;
    int count = 0;
    MPI_T_cvar_handle_alloc(variable.index, nullptr, handle.out(), &count);
    // Open MPI copies a text whole, whatever count it has given.
    constexpr std::size_t spareBytes = 65536;
    std::vector<char> value(count * sizeof(long long) + spareBytes);
    MPI_T_cvar_read(handle, value.data());
    return value;
}

std::optional<long long> ControlVariables::number(const std::string& name) const
{
    const auto variable = find(name);
    if (!variable || variable->type == MPI_CHAR)
        return std::nullopt;
    const auto bytes = read(*variable);
    const auto as = [&](auto value) {
        std::memcpy(&value, bytes.data(), sizeof value);
        return static_cast<long long>(value);
    };
    int size = 0;
    MPI_Type_size(variable->type, &size);
    if (size == sizeof(bool))
        return as(false);
    return size == sizeof(int) ? as(0) : as(0LL);
}

std::string ControlVariables::text(const std::string& name) const
{
    const auto variable = find(name);
    return variable && variable->type == MPI_CHAR ? read(*variable).data() : "";
}

std::string ControlVariables::description(const std::string& name) const
{
    return find(name).value_or(Variable()).description;
}

std::vector<std::pair<int, std::string>> ControlVariables::enumeration(const std::string& name) const
{
    const auto variable = find(name);
    if (!variable || variable->enumeration == MPI_T_ENUM_NULL)
        return {};
    std::array<char, 256> word{};
    int length = word.size();
    int count = 0;
    MPI_T_enum_get_info(variable->enumeration, &count, word.data(), &length);
    std::vector<std::pair<int, std::string>> items;
    for (int item = 0, value = 0; item < count; ++item) {
        length = word.size();
        if (MPI_T_enum_get_item(variable->enumeration, item, &value, word.data(), &length) == MPI_SUCCESS)
            items.emplace_back(value, word.data());
    }
    return items;
}

bool ControlVariables::write(const std::string& name, int value) const
{
    const auto variable = find(name);
    if (!variable || variable->type != MPI_INT)
        return false;
    VariableHandle handle;
    int count = 0;
    MPI_T_cvar_handle_alloc(variable->index, nullptr, handle.out(), &count);
    return MPI_T_cvar_write(handle, &value) == MPI_SUCCESS;
}

} // namespace mpilens::tuning
