find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

mpilens_precompiled(tests HEADERS <gmock/gmock.h> <rapidcheck.h> LINK GTest::gmock rapidcheck Qt6::Core)
mpilens_precompiled(widget_tests HEADERS <gmock/gmock.h> <rapidcheck.h> <QtWidgets>
                    LINK GTest::gmock rapidcheck Qt6::Widgets)
add_subdirectory(support)
# Tests compile three times as fast without optimisation. The code that they test is optimised.
foreach(target precompiled_tests precompiled_widget_tests mpilens_testsupport)
    target_compile_options(${target} PRIVATE -O0)
endforeach()

# The window's tests share a few X servers, which end when ctest does.
set(display_count 3)
set(display_folder ${CMAKE_CURRENT_BINARY_DIR}/displays)
add_test(NAME StartDisplays COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/support/displays.sh ${display_folder} ${display_count})
set_tests_properties(StartDisplays PROPERTIES FIXTURES_SETUP displays)
file(CONFIGURE OUTPUT displays.cmake CONTENT [[
set(display_count @display_count@)
set(display_folder "@display_folder@")
]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/displays.cmake)

add_test(NAME Dev.ChoosesBetweenAptAndConda COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install/choices.sh)
set_tests_properties(Dev.ChoosesBetweenAptAndConda PROPERTIES LABELS quick)

# Makes the current folder the program test_<name>.
function(mpilens_test name)
    add_executable(test_${name})
    if(mpilens_ui IN_LIST ARGN)
        mpilens_sources(test_${name} widget_tests)
    else()
        mpilens_sources(test_${name} tests)
    endif()
    target_link_libraries(test_${name} PRIVATE mpilens_testsupport ${ARGN})
    target_compile_options(test_${name} PRIVATE -O0)
    # In a batch of files, GCC takes each for a header, where a fixture in an anonymous namespace would be a fault.
    target_compile_options(test_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_LIST tests)
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_SOURCE_DIR}/tests/labels.cmake)
endfunction()

# Every other folder here is a test program, or holds the benchmarks.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE /CMakeLists.txt "")
list(REMOVE_ITEM folders support)
foreach(folder ${folders})
    add_subdirectory(${folder})
endforeach()
