mpilens_test(ui mpilens_ui Qt6::Test)
add_dependencies(test_ui mpilens)
