add_library(corrupt MODULE corrupt.cpp)
target_link_libraries(corrupt PRIVATE MPI::MPI_CXX)
target_compile_options(corrupt PRIVATE -fno-builtin -U_FORTIFY_SOURCE)
# It is preloaded into mpirun too, which has no sanitizer.
target_compile_options(corrupt PRIVATE -fno-sanitize=all)
target_link_options(corrupt PRIVATE -fno-sanitize=all)
