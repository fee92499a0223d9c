stagesim_module(history USES checks trace)
