add_executable(bench_clock clock.cpp)
target_link_libraries(bench_clock PRIVATE mpilens_engine)
set_target_properties(bench_clock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
