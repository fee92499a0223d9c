# The example compares its own result with the host's, and says so in its exit status.
add_executable(example_scan "${stagesim_SOURCE_DIR}/examples/session/scan.cpp")
stagesim_configure(example_scan)
target_compile_options(example_scan PRIVATE -O0)
target_link_libraries(example_scan PRIVATE stagesim_api)
add_test(NAME example_scan COMMAND example_scan)
