mpilens_test(engine mpilens_engine mpilens_formats)
add_dependencies(test_engine mpilens corrupt trouble bench_clock)
target_compile_definitions(
    test_engine PRIVATE MPILENS_CORRUPT_LIBRARY="$<TARGET_FILE:corrupt>" MPILENS_TROUBLE_LIBRARY="$<TARGET_FILE:trouble>"
                        MPILENS_CLOCK_BENCH="$<TARGET_FILE:bench_clock>")

# The engine as a cluster without Boost.MPI builds it. This control plane is linked in place of the library's own.
add_executable(plain-engine ${PROJECT_SOURCE_DIR}/app/engine.cpp ${PROJECT_SOURCE_DIR}/core/engine/controlplane/plain.cpp)
target_link_libraries(plain-engine PRIVATE mpilens_engine)
set_target_properties(plain-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(test_engine plain-engine)
target_compile_definitions(test_engine PRIVATE MPILENS_PLAIN_ENGINE="$<TARGET_FILE:plain-engine>")
