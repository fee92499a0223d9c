stagesim_module(language USES isa)
