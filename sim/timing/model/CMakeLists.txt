stagesim_module(model HOT USES trace)
