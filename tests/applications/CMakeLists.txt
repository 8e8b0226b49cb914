mpilens_test(applications mpilens_engine mpilens_view)
add_dependencies(test_applications mpilens corrupt)
target_compile_definitions(test_applications PRIVATE MPILENS_CORRUPT_LIBRARY="$<TARGET_FILE:corrupt>")
