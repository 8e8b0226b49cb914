mpilens_library(analysis mpilens_result Boost::boost)
