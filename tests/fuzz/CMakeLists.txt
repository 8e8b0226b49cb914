# One set of targets serves libFuzzer, and a test that replays the inputs which once broke them.
if(MPILENS_FUZZ)
    add_executable(fuzz entry.cpp outputs.cpp targets.cpp)
    target_link_libraries(fuzz PRIVATE mpilens_view nlohmann_json::nlohmann_json)
    target_compile_definitions(fuzz PRIVATE MPILENS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
    # Tracing the comparisons of a bootstrap is slow, and teaches the fuzzer nothing.
    target_compile_options(mpilens_analysis PRIVATE -fno-sanitize-coverage=trace-cmp)
else()
    mpilens_test(fuzz mpilens_view)
    add_dependencies(test_fuzz mpilens)
endif()
