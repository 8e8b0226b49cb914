mpilens_test(analysis mpilens_view)
add_dependencies(test_analysis mpilens mpilens-engine)
