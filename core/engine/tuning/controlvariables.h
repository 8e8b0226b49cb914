// The MPI library's control variables, through MPI_T.
#pragma once

#include <mpi.h>

#include <optional>
#include <string>
#include <vector>

namespace mpilens::tuning
{

class ControlVariables
{
public:
    ControlVariables();
    ControlVariables(const ControlVariables&) = delete;
    ControlVariables& operator=(const ControlVariables&) = delete;
    ~ControlVariables();

    // Each gives nothing, or does nothing, for a variable that the library lacks.
    std::optional<long long> number(const std::string& name) const;
    std::string text(const std::string& name) const;
    std::string description(const std::string& name) const;
    /// Its values, each with its name.
    std::vector<std::pair<int, std::string>> enumeration(const std::string& name) const;
    /// For an int. Returns whether the library took the value.
    bool write(const std::string& name, int value) const;

private:
    struct Variable {
        int index = 0;
        MPI_Datatype type = MPI_DATATYPE_NULL;
        MPI_T_enum enumeration = MPI_T_ENUM_NULL;
        std::string description;
    };

    std::optional<Variable> find(const std::string& name) const;
    /// The bytes of its value, followed by zeros.
    static std::vector<char> read(const Variable& variable);

    bool m_started;
};

} // namespace mpilens::tuning
