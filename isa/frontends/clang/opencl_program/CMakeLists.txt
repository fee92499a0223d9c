stagesim_module(opencl_program USES translation opencl LIBRARIES stagesim::clang)
