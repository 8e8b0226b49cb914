# Every library on its link line is loaded, so that a test can see which they are.
target_link_options(mpilens-nogui PRIVATE LINKER:--no-as-needed)

mpilens_test(nogui)
add_dependencies(test_nogui mpilens mpilens-nogui)
