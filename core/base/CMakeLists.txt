mpilens_library(base fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(mpilens_base PUBLIC MPILENS_VERSION="${PROJECT_VERSION}")
