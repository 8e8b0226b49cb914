# Packs what a cluster needs to build the engine with only CMake, a compiler, MPI and Boost: our sources, and this
# system's copies of three header-only libraries. mpilens looks for it in ../share/mpilens, seen from its own folder.
set(bundle ${PROJECT_BINARY_DIR}/share/mpilens/engine-sources.tar.gz)
set(stage ${PROJECT_BINARY_DIR}/engine-sources)
file(GLOB_RECURSE bundled_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/*)
set(copy_headers)
foreach(header fmt/format.h nlohmann/json.hpp CLI/CLI.hpp)
    get_filename_component(folder ${header} DIRECTORY)
    find_path(MPILENS_${folder}_HEADERS ${header} HINTS ${fmt_DIR} ${nlohmann_json_DIR} ${CLI11_DIR}
              PATH_SUFFIXES ../../../include REQUIRED)
    list(APPEND copy_headers COMMAND ${CMAKE_COMMAND} -E copy_directory ${MPILENS_${folder}_HEADERS}/${folder}
                                     ${stage}/bundled/${folder})
endforeach()
add_custom_command(
    OUTPUT ${bundle}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${stage}/app ${PROJECT_BINARY_DIR}/share/mpilens
    COMMAND ${CMAKE_COMMAND} -E copy_directory core ${stage}/core
    COMMAND ${CMAKE_COMMAND} -E copy CMakeLists.txt ${stage}
    COMMAND ${CMAKE_COMMAND} -E copy app/CMakeLists.txt app/engine.cpp ${stage}/app
    ${copy_headers}
    COMMAND ${CMAKE_COMMAND} -E chdir ${stage} ${CMAKE_COMMAND} -E tar czf ${bundle} CMakeLists.txt app bundled core
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ${bundled_sources} ../CMakeLists.txt ../app/CMakeLists.txt ../app/engine.cpp
    COMMENT "Packing the engine's sources"
    VERBATIM)
add_custom_target(engine-sources DEPENDS ${bundle})
add_dependencies(mpilens engine-sources)
cmake_path(SET bundle_folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../share/mpilens)
install(FILES ${bundle} DESTINATION ${bundle_folder})
