mpilens_test(launch mpilens_launch nlohmann_json::nlohmann_json)
add_dependencies(test_launch mpilens manual-pages corrupt slowdown trouble)
target_compile_definitions(test_launch PRIVATE MPILENS_CORRUPT_LIBRARY="$<TARGET_FILE:corrupt>"
                                               MPILENS_SLOWDOWN_LIBRARY="$<TARGET_FILE:slowdown>"
                                               MPILENS_TROUBLE_LIBRARY="$<TARGET_FILE:trouble>")
