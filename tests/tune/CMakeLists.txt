mpilens_test(tune mpilens_view mpilens_launch mpilens_engine nlohmann_json::nlohmann_json)
add_dependencies(test_tune mpilens awkward slowrings)
target_compile_definitions(test_tune PRIVATE MPILENS_AWKWARD="$<TARGET_FILE:awkward>"
                                             MPILENS_SLOW_RINGS="$<TARGET_FILE:slowrings>")
