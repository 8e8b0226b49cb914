mpilens_library(plan mpilens_result)
target_link_libraries(mpilens_plan PRIVATE CLI11::CLI11)
