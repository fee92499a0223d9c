stagesim_module(submissions USES course process)
