stagesim_module(language USES program)
