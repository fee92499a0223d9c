stagesim_module(decoding USES launch)
# The lane loops rely on the vectoriser, which needs to know that no floating-point operation traps, and that
# lanes are independent. It is no fault that some loops cannot be vectorised.
target_compile_options(stagesim_decoding PRIVATE -O3 -fno-trapping-math -fopenmp-simd -Wno-pass-failed)
