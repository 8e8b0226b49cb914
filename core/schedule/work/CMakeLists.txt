mpilens_library(work mpilens_result)
