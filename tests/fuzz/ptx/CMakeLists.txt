# The translator's sources are compiled in, so that libFuzzer sees their coverage.
file(GLOB_RECURSE sources "${stagesim_SOURCE_DIR}/isa/frontends/ptx/*.cpp")
add_library(fuzzed_ptx OBJECT ${sources})
stagesim_configure(fuzzed_ptx)
target_link_libraries(fuzzed_ptx PUBLIC stagesim_passes)
target_compile_options(fuzzed_ptx PUBLIC -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzzed_ptx PUBLIC -fsanitize=fuzzer,address,undefined)

foreach(fuzzer fuzz_ptx fuzz_ptx_file)
    add_executable(${fuzzer} ${fuzzer}.cpp)
    stagesim_configure(${fuzzer})
    target_link_libraries(${fuzzer} PRIVATE fuzzed_ptx)
endforeach()
