add_executable(mpilens-engine engine.cpp)
target_link_libraries(mpilens-engine PRIVATE mpilens_engine)
# A copy on a cluster brings libfmt with it.
set_target_properties(mpilens-engine PROPERTIES BUILD_RPATH "$ORIGIN" INSTALL_RPATH "$ORIGIN")
install(TARGETS mpilens-engine COMPONENT engine)

if(NOT MPILENS_ENGINE_ONLY)
    add_subdirectory(commands)
    add_executable(mpilens main.cpp)
    # The linker keeps the first copy of each template. The readers must not get those of ui/, which are not optimised.
    target_link_libraries(mpilens PRIVATE mpilens_formats mpilens_analysis mpilens_result mpilens_commands)
    add_dependencies(mpilens mpilens-engine)
    install(TARGETS mpilens)
endif()
