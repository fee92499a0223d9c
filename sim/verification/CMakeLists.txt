stagesim_module(verification USES execution)
