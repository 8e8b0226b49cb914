add_subdirectory(plot)

mpilens_library(ui mpilens_plot mpilens_launch Qt6::Svg PRECOMPILED widgets)
get_target_property(sources mpilens_ui SOURCES)
list(FILTER sources EXCLUDE REGEX /ui/plot/)
set_target_properties(mpilens_ui PROPERTIES SOURCES "${sources}" AUTOMOC ON)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/*)
qt_add_resources(mpilens_ui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${resources})

# The manual is built in, so that Help needs no installed files.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(mpilens_ui manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${PROJECT_SOURCE_DIR}/README.md ${manual})

# A folder includes only those before it.
set(order plot parts manual export hosts explore schedule learn report accept tune trend window)
list(TRANSFORM order PREPEND ui/)
set_target_properties(mpilens_ui PROPERTIES FOLDER_ORDER "${order}")
