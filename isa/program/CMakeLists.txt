stagesim_module(program HOT)
