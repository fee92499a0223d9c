stagesim_module(checks HOT USES memory)
