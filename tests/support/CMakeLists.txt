mpilens_library(testsupport mpilens_result GTest::gmock rapidcheck Qt6::Core nlohmann_json::nlohmann_json
                PRECOMPILED tests)
target_compile_definitions(mpilens_testsupport PUBLIC MPILENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                      MPILENS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
# The benchmarks link this library too, and have a main() of their own.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
