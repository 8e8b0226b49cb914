// Environment variables: which tune MPI, what they say of a batch job, and which values must not be recorded.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace mpilens
{

/// The variables of MPI libraries and of the layers beneath them begin with these.
constexpr std::array<std::string_view, 15> tuningPrefixes = {"OMPI_MCA_", "UCX_",       "UCC_",  "FI_",  "I_MPI_",
                                                             "MPICH_",    "MPIR_CVAR_", "MV2_",  "MVP_", "PSM2_",
                                                             "PSM3_",     "HCOLL_",     "NCCL_", "PSP_", "SHARP_"};

bool tunesMpi(std::string_view name);

/// The engine also records the variables that this one names, separated by commas.
constexpr const char* recordedVariables = "MPILENS_RECORD";

std::string variableOrEmpty(const char* name);

/// The number of nodes in the batch job that this process belongs to; 0 for none.
int allocatedNodes();

/// What stands in a record in place of a secret.
constexpr std::string_view hiddenValue = "[hidden]";

/// The words of a command, with hiddenValue for each value that looks like a password, token or key: by its name in
/// NAME=VALUE, by the flag before it, or by its own form. What was hidden is added to `secrets`, if that is given.
std::vector<std::string> withoutSecrets(std::vector<std::string> words, std::vector<std::string>* secrets = nullptr);

/// Whether withoutSecrets() would change this NAME=VALUE.
bool holdsSecret(const std::string& setting);

} // namespace mpilens
