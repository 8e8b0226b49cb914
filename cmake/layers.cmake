# Makes the build refuse an #include that goes against the layers. A file may include only the folders and the Qt
# modules that its target links. checkincludes.cmake does the reading.

# Appends to `allowed` the folders and Qt modules that come with these libraries.
function(mpilens_add_allowed)
    foreach(library ${ARGN})
        if(library MATCHES "^Qt6::(.*)")
            set(name Qt${CMAKE_MATCH_1})
        elseif(library MATCHES "^mpilens_")
            get_target_property(name ${library} SOURCE_DIR)
            file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${name})
        else()
            continue()
        endif()
        if(NOT name IN_LIST allowed)
            list(APPEND allowed ${name})
            get_target_property(more ${library} INTERFACE_LINK_LIBRARIES)
            mpilens_add_allowed(${more})
        endif()
    endforeach()
    set(allowed ${allowed} PARENT_SCOPE)
endfunction()

# Checks each target of this folder and of those below it, before the target is compiled. If a target has the property
# FOLDER_ORDER, each of its folders may include only those that come earlier in that list.
function(mpilens_check_includes directory)
    get_directory_property(subdirectories DIRECTORY ${directory} SUBDIRECTORIES)
    foreach(subdirectory ${subdirectories})
        mpilens_check_includes(${subdirectory})
    endforeach()
    get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${directory})
    if(NOT folder MATCHES "^(app|core|ui)")
        return()
    endif()
    foreach(target ${targets})
        get_target_property(sources ${target} SOURCES)
        list(FILTER sources INCLUDE REGEX "\\.(cpp|h)$")
        list(FILTER sources EXCLUDE REGEX "/qrc_[^/]*$|_init\\.cpp$")
        list(TRANSFORM sources PREPEND ${directory}/ REGEX "^[^/]")
        if(NOT sources)
            continue()
        endif()
        get_target_property(libraries ${target} LINK_LIBRARIES)
        get_target_property(order ${target} FOLDER_ORDER)
        get_target_property(qt_headers Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
        set(allowed ${folder})
        mpilens_add_allowed(${libraries})

        set(script ${PROJECT_SOURCE_DIR}/cmake/checkincludes.cmake)
        set(rules ${PROJECT_BINARY_DIR}/layers/${target}.cmake)
        file(CONFIGURE OUTPUT ${rules} @ONLY CONTENT [[
set(root "@PROJECT_SOURCE_DIR@")
set(target @target@)
set(sources "@sources@")
set(allowed @allowed@)
set(order @order@)
set(qt_headers "@qt_headers@")
]])
        add_custom_command(OUTPUT ${rules}.passed
                           COMMAND ${CMAKE_COMMAND} -D rules=${rules} -P ${script}
                           COMMAND ${CMAKE_COMMAND} -E touch ${rules}.passed
                           DEPENDS ${script} ${rules} ${sources}
                           COMMENT "Checking the includes of ${target}" VERBATIM)
        add_custom_target(includes_${target} DEPENDS ${rules}.passed)
        add_dependencies(${target} includes_${target})
    endforeach()
endfunction()
