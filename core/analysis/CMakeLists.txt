mpilens_library(analysis mpilens_plan Boost::boost)
