mpilens_test(formats mpilens_formats)
add_dependencies(test_formats mpilens)
