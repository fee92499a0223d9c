stagesim_module(memory HOT USES launch)
