# The objects of the full build, linked as -DMPILENS_GUI=OFF links them. It lies beside the engine, to find it.
add_executable(mpilens-nogui ${PROJECT_SOURCE_DIR}/app/gui/absent.cpp)
target_link_libraries(mpilens-nogui PRIVATE mpilens_main)
target_link_options(mpilens-nogui PRIVATE LINKER:--no-as-needed)

mpilens_test(nogui)
add_dependencies(test_nogui mpilens mpilens-nogui)
