mpilens_test(launch mpilens_launch)
add_dependencies(test_launch mpilens manual-pages)
