stagesim_module(inspection USES execution timing)
