# A program for the recorder's tests. It needs line numbers, and calls that the compiler has not merged.
add_executable(recorded recorded.cpp)
target_link_libraries(recorded PRIVATE MPI::MPI_CXX)
target_compile_options(recorded PRIVATE -O0 -g -fno-sanitize=all)
target_link_options(recorded PRIVATE -fno-sanitize=all)
set_target_properties(recorded PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
