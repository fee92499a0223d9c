stagesim_module(opencl USES language)
