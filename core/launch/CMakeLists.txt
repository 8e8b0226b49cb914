mpilens_library(launch mpilens_formats Qt6::Core PRECOMPILED qtcore)
set_target_properties(mpilens_launch PROPERTIES AUTOMOC ON)
