mpilens_test(ui mpilens_ui Qt6::Test)
add_dependencies(test_ui mpilens slowrings trouble)
target_compile_definitions(test_ui PRIVATE MPILENS_SLOW_RINGS="$<TARGET_FILE:slowrings>"
                                           MPILENS_TROUBLE_LIBRARY="$<TARGET_FILE:trouble>")
