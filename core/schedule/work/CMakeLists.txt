mpilens_library(work mpilens_base)
