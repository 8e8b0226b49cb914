# Packs what a cluster needs to build the engine with only make and MPI's compiler: our sources, and this system's
# copies of three header-only libraries. mpilens looks for it in ../share/mpilens, seen from its own folder.
set(bundle ${PROJECT_BINARY_DIR}/share/mpilens/engine-sources.tar.gz)
set(stage ${PROJECT_BINARY_DIR}/engine-sources)
set(folders base result plan engine recorder schedule/work)
list(TRANSFORM folders PREPEND core/)
set(sources app/engine.cpp)
foreach(folder ${folders})
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${folder}/*)
    list(APPEND sources ${found})
endforeach()
list(FILTER sources EXCLUDE REGEX CMakeLists)
# Of the analysis, the engine needs only the summary of samples, a line for mpptest's -fit, and the choice of algorithms.
file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core/analysis/*.h)
foreach(name bootstrap curve curveends drift fit fitparameters line outliers segments statistics timings
             tuning/choice tuning/search)
    list(APPEND sources core/analysis/${name}.cpp)
endforeach()
list(APPEND sources ${found})
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE source_paths)

set(copy_headers)
foreach(header fmt/format.h nlohmann/json.hpp CLI/CLI.hpp)
    get_filename_component(folder ${header} DIRECTORY)
    find_path(MPILENS_${folder}_HEADERS ${header} HINTS ${fmt_DIR} ${nlohmann_json_DIR} ${CLI11_DIR}
              PATH_SUFFIXES ../../../include REQUIRED)
    list(APPEND copy_headers COMMAND ${CMAKE_COMMAND} -E copy_directory ${MPILENS_${folder}_HEADERS}/${folder}
                                     ${stage}/bundled/${folder})
endforeach()
file(CONFIGURE OUTPUT VERSION CONTENT "${PROJECT_VERSION}\n")
set(build_files ${CMAKE_CURRENT_SOURCE_DIR}/engine/Makefile ${CMAKE_CURRENT_SOURCE_DIR}/engine/configure.sh
                ${CMAKE_CURRENT_BINARY_DIR}/VERSION)
add_custom_command(
    OUTPUT ${bundle}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${stage} ${PROJECT_BINARY_DIR}/share/mpilens
    COMMAND cp --parents ${sources} ${stage}
    COMMAND ${CMAKE_COMMAND} -E copy ${build_files} ${stage}
    ${copy_headers}
    COMMAND ${CMAKE_COMMAND} -E chdir ${stage} ${CMAKE_COMMAND} -E tar czf ${bundle} Makefile configure.sh VERSION app
            bundled core
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ${source_paths} ${build_files}
    COMMENT "Packing the engine's sources"
    VERBATIM)
add_custom_target(engine-sources DEPENDS ${bundle})
add_dependencies(mpilens engine-sources)
cmake_path(SET bundle_folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../share/mpilens)
install(FILES ${bundle} DESTINATION ${bundle_folder})
