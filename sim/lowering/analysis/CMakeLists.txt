stagesim_module(lowering_analysis USES program)
