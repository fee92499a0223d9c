stagesim_module(launch USES analysis memory)
