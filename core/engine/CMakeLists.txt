mpilens_library(engine mpilens_analysis MPI::MPI_CXX)
target_link_libraries(mpilens_engine PRIVATE Boost::mpi Boost::serialization)
