mpilens_test(analysis mpilens_analysis)
add_dependencies(test_analysis mpilens mpilens-engine)
