stagesim_module(advice USES inputs history report timing trials)
