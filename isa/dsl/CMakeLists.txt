stagesim_module(dsl USES program)
