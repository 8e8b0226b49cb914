# What a kernel does is shared with the engine, which must build without the rest.
add_subdirectory(work)

if(NOT MPILENS_ENGINE_ONLY)
    find_package(simdjson REQUIRED)
    find_package(pugixml REQUIRED)
    mpilens_library(schedule mpilens_work mpilens_formats)
    get_target_property(sources mpilens_schedule SOURCES)
    list(FILTER sources EXCLUDE REGEX /core/schedule/work/)
    set_target_properties(mpilens_schedule PROPERTIES SOURCES "${sources}")
    target_link_libraries(mpilens_schedule PRIVATE simdjson::simdjson nlohmann_json::nlohmann_json pugixml::pugixml)
endif()
