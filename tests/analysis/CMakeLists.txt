mpilens_test(analysis mpilens_formats)
add_dependencies(test_analysis mpilens mpilens-engine)
