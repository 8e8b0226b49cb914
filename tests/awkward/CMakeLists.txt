add_executable(awkward awkward.cpp)
target_link_libraries(awkward PRIVATE MPI::MPI_CXX)
set_target_properties(awkward PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
