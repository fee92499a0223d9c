stagesim_module(ptx USES isa)
