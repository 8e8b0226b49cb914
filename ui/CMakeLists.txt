add_subdirectory(plot)

mpilens_library(ui mpilens_plot mpilens_launch Qt6::Svg PRECOMPILED widgets)
get_target_property(sources mpilens_ui SOURCES)
list(FILTER sources EXCLUDE REGEX /ui/plot/)
set_target_properties(mpilens_ui PROPERTIES SOURCES "${sources}" AUTOMOC ON)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(mpilens_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

# A folder includes only those before it.
set(order plot parts export hosts explore schedule learn report accept tune trend window)
list(TRANSFORM order PREPEND ui/)
set_target_properties(mpilens_ui PROPERTIES FOLDER_ORDER "${order}")
