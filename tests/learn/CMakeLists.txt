mpilens_test(learn mpilens_ui Qt6::Test)
add_dependencies(test_learn mpilens)
