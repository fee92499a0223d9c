stagesim_module(history USES trace machine)
