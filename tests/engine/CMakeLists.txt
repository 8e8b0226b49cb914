mpilens_test(engine mpilens_engine)
add_dependencies(test_engine mpilens corrupt)
target_compile_definitions(test_engine PRIVATE MPILENS_CORRUPT_LIBRARY="$<TARGET_FILE:corrupt>")
