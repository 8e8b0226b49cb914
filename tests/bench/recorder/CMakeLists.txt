add_executable(bench_recorder recorder.cpp)
target_link_libraries(bench_recorder PRIVATE MPI::MPI_CXX)
# mpiP walks the stack.
target_compile_options(bench_recorder PRIVATE -fno-omit-frame-pointer)
set_target_properties(bench_recorder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
