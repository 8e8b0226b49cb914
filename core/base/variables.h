// Which environment variables tune MPI, and which values must not be recorded.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace mpilens
{

/// The variables of MPI libraries and of the layers beneath them begin with these.
constexpr std::array<std::string_view, 15> tuningPrefixes = {"OMPI_MCA_", "UCX_",  "UCC_",  "FI_",   "I_MPI_",
                                                             "MPICH_",    "MPIR_CVAR_", "MV2_", "MVP_", "PSM2_",
                                                             "PSM3_",     "HCOLL_", "NCCL_", "PSP_", "SHARP_"};

/// The engine also records the variables that this one names, separated by commas.
constexpr const char* recordedVariables = "MPILENS_RECORD";

/// What stands in a record in place of a secret.
constexpr std::string_view hiddenValue = "[hidden]";

/// Whether a variable or flag of this name, or else its value, looks like a password, token or key.
bool looksSecret(std::string_view name, std::string_view value);

/// The values in these words of a command that look like secrets: in NAME=VALUE, after a flag such as --token, or alone.
std::vector<std::string> secretsIn(const std::vector<std::string>& words);

} // namespace mpilens
