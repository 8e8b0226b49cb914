add_executable(bench_heatmap main.cpp)
target_link_libraries(bench_heatmap PRIVATE mpilens_ui)
target_compile_options(bench_heatmap PRIVATE -O0)
set_target_properties(bench_heatmap PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
