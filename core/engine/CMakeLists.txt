mpilens_library(engine mpilens_analysis mpilens_plan mpilens_work MPI::MPI_CXX)
target_link_libraries(mpilens_engine PRIVATE Boost::mpi Boost::serialization)
# The plain control plane is for the build on a cluster. The other stays a member of its own in the archive, so that the
# tests can link the plain one in its place.
set_source_files_properties(controlplane/plain.cpp PROPERTIES HEADER_FILE_ONLY ON)
if(NOT CMAKE_UNITY_BUILD_BATCH_SIZE EQUAL 0)
    set_source_files_properties(controlplane/boost.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
# Only at -O3 does GCC vectorise the strided copies.
set_source_files_properties(redistribute/packing.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
