mpilens_library(launch mpilens_formats Qt6::Core)
set_target_properties(mpilens_launch PROPERTIES AUTOMOC ON)
target_precompile_headers(mpilens_launch PRIVATE <QObject> <QProcess>)
