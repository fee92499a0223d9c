stagesim_module(isa HOT)
