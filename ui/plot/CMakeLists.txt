mpilens_library(plot mpilens_view Qt6::Widgets PRECOMPILED widgets)
target_link_libraries(mpilens_plot PRIVATE Qt6::Charts Qt6::Svg)
set_target_properties(mpilens_plot PROPERTIES AUTOMOC ON)
