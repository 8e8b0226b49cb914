mpilens_library(base fmt::fmt)
target_compile_definitions(mpilens_base PUBLIC MPILENS_VERSION="${PROJECT_VERSION}")
