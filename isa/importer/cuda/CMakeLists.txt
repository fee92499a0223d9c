add_subdirectory(headers)
stagesim_module(cuda USES cuda_headers ptx)
