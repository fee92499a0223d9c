stagesim_module(serialization USES isa)
