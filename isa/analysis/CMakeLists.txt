stagesim_module(analysis USES isa)
