# The parsers' sources are compiled anew, so that libFuzzer sees their coverage.
file(GLOB sources "${stagesim_SOURCE_DIR}/sim/inputs/*.cpp")
add_library(fuzzed_inputs STATIC ${sources})
stagesim_configure(fuzzed_inputs)
target_link_libraries(fuzzed_inputs PUBLIC stagesim_launch)
target_compile_options(fuzzed_inputs PUBLIC -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzzed_inputs PUBLIC -fsanitize=fuzzer,address,undefined)

foreach(name IN ITEMS argument launch_file npy)
    add_executable(fuzz_${name} fuzz_${name}.cpp)
    stagesim_configure(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzzed_inputs)
endforeach()
