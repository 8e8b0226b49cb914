mpilens_library(launch mpilens_schedule Qt6::Core PRECOMPILED qtcore)
target_link_libraries(mpilens_launch PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(mpilens_launch PROPERTIES AUTOMOC ON)
