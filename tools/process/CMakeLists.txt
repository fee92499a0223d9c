stagesim_module(process)
