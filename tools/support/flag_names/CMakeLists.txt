stagesim_module(flag_names USES isa)
