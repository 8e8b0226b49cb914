mpilens_test(schedule mpilens_ui nlohmann_json::nlohmann_json Qt6::Test)
add_dependencies(test_schedule mpilens)
