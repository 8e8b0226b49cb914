add_executable(bench_fit main.cpp)
target_link_libraries(bench_fit PRIVATE mpilens_analysis)
set_target_properties(bench_fit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
