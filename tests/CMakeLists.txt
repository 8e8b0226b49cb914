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

# Makes the current folder the program test_<name>. Property tests are seeded, so a failure repeats.
function(mpilens_test name)
    add_executable(test_${name})
    if(mpilens_ui IN_LIST ARGN)
        mpilens_sources(test_${name} widget_tests)
    else()
        mpilens_sources(test_${name} tests)
    endif()
    target_link_libraries(test_${name} PRIVATE mpilens_testsupport GTest::gtest_main ${ARGN})
    target_compile_options(test_${name} PRIVATE -O0)
    # In a batch of files, GCC takes each for a header, where a fixture in an anonymous namespace would be a fault.
    target_compile_options(test_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    # The cluster's tests have networks of their own. All others keep MPI's TCP on loopback.
    if(NOT name STREQUAL cluster)
        set(loopback ENVIRONMENT_MODIFICATION OMPI_MCA_btl_tcp_if_include=set:lo)
    endif()
    gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                         PROPERTIES TIMEOUT 300 ENVIRONMENT RC_PARAMS=seed=1 ${loopback})
endfunction()

# Every other folder here is a test program, or holds the benchmarks.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM folders REPLACE /CMakeLists.txt "")
list(REMOVE_ITEM folders support)
foreach(folder ${folders})
    add_subdirectory(${folder})
endforeach()
