add_executable(mpilens-engine engine.cpp)
target_link_libraries(mpilens-engine PRIVATE mpilens_engine)
# A copy on a cluster brings libfmt with it.
set_target_properties(mpilens-engine PROPERTIES BUILD_RPATH "$ORIGIN" INSTALL_RPATH "$ORIGIN")
install(TARGETS mpilens-engine COMPONENT engine)

if(NOT MPILENS_ENGINE_ONLY)
    add_subdirectory(commands)
    add_executable(mpilens main.cpp)
    target_link_libraries(mpilens PRIVATE mpilens_commands)
    add_dependencies(mpilens mpilens-engine)
    install(TARGETS mpilens)
endif()
