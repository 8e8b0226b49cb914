mpilens_test(recording mpilens_ui nlohmann_json::nlohmann_json Qt6::Test)
add_dependencies(test_recording mpilens recorded)
target_compile_definitions(test_recording PRIVATE MPILENS_RECORDED="$<TARGET_FILE:recorded>")
