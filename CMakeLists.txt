cmake_minimum_required(VERSION 3.21)
project(mpilens VERSION 0.1.0 DESCRIPTION "An explorer for MPI performance" LANGUAGES CXX)

option(MPILENS_ENGINE_ONLY "Build only mpilens-engine, which needs no Qt" OFF)
option(MPILENS_TESTS "Build the tests and benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    # An unoptimised engine would time itself rather than MPI.
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 raises these falsely inside std::string and std::optional when it optimises C++20.
    add_compile_options(-Wno-restrict -Wno-array-bounds -Wno-stringop-overread -Wno-maybe-uninitialized)
endif()

include(GNUInstallDirs)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(Boost 1.71 REQUIRED COMPONENTS mpi serialization)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
if(NOT MPILENS_ENGINE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Charts Svg Concurrent Test)
endif()

# Adds every source under the current folder to a target, with the standard headers precompiled.
function(mpilens_sources target)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <functional> <map> <memory>
                              <optional> <span> <string> <vector> <fmt/format.h>)
endfunction()

# Makes the current folder the static library mpilens_<name>, linking only what is listed.
function(mpilens_library name)
    add_library(mpilens_${name} STATIC)
    mpilens_sources(mpilens_${name})
    target_link_libraries(mpilens_${name} PUBLIC ${ARGN})
endfunction()

add_subdirectory(core/result)
add_subdirectory(core/analysis)
add_subdirectory(core/engine)
if(NOT MPILENS_ENGINE_ONLY)
    add_subdirectory(core/formats)
    add_subdirectory(core/launch)
    add_subdirectory(ui)
endif()
add_subdirectory(app)

if(MPILENS_TESTS AND NOT MPILENS_ENGINE_ONLY)
    enable_testing()
    add_subdirectory(tests)
endif()
