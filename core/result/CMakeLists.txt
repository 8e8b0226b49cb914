mpilens_library(result fmt::fmt)
target_link_libraries(mpilens_result PRIVATE nlohmann_json::nlohmann_json CLI11::CLI11)
target_compile_definitions(mpilens_result PUBLIC MPILENS_VERSION="${PROJECT_VERSION}")
