# It is preloaded into any program, and so links neither MPI nor the C++ library: the program may need other releases.
add_library(mpilens-recorder MODULE)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
target_sources(mpilens-recorder PRIVATE ${sources})
target_include_directories(mpilens-recorder PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(mpilens-recorder SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
target_compile_definitions(mpilens-recorder PRIVATE ${MPI_CXX_COMPILE_DEFINITIONS})
target_compile_options(mpilens-recorder PRIVATE -O2 -fno-exceptions -fvisibility=hidden -ftls-model=initial-exec
                                                -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
target_link_options(mpilens-recorder PRIVATE -fno-sanitize=all LINKER:--as-needed LINKER:--no-undefined)
set_target_properties(mpilens-recorder PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mpilens)
# mpilens looks for it in ../lib/mpilens, seen from the engine's folder.
cmake_path(SET folder NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/mpilens)
install(TARGETS mpilens-recorder DESTINATION ${folder} COMPONENT engine)
