mpilens_library(plot mpilens_formats Qt6::Widgets)
target_link_libraries(mpilens_plot PRIVATE Qt6::Charts Qt6::Svg)
set_target_properties(mpilens_plot PROPERTIES AUTOMOC ON)
target_precompile_headers(mpilens_plot PRIVATE <QPainter> <QWidget>)
