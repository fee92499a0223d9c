stagesim_module(lowering USES program)
