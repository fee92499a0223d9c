stagesim_module(findings USES isa)
