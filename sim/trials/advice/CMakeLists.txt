stagesim_module(advice USES history report timing trials)
