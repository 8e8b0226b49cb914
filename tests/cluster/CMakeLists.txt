mpilens_test(cluster mpilens_ui Qt6::Test)
add_dependencies(test_cluster mpilens recorded slowrings)
target_compile_definitions(test_cluster PRIVATE MPILENS_SLOW_RINGS="$<TARGET_FILE:slowrings>"
                                                MPILENS_RECORDED="$<TARGET_FILE:recorded>")
# The window under test copies the engine that it finds beside itself.
add_custom_command(TARGET test_cluster POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:mpilens-engine>
                           $<TARGET_FILE_DIR:test_cluster>/mpilens-engine)
