# The translator's sources are compiled in, so that libFuzzer sees their coverage.
file(GLOB sources "${stagesim_SOURCE_DIR}/isa/frontends/ptx/*.cpp")
add_executable(fuzz_ptx fuzz_ptx.cpp ${sources})
stagesim_configure(fuzz_ptx)
target_link_libraries(fuzz_ptx PRIVATE stagesim_isa)
target_compile_options(fuzz_ptx PRIVATE -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz_ptx PRIVATE -fsanitize=fuzzer,address,undefined)
