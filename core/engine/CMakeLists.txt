mpilens_library(engine mpilens_analysis mpilens_plan mpilens_work MPI::MPI_CXX)
target_link_libraries(mpilens_engine PRIVATE Boost::mpi Boost::serialization)
# Only at -O3 does GCC vectorise the strided copies.
set_source_files_properties(redistribute/packing.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
