stagesim_module(memory HOT USES isa)
