stagesim_module(sandbox USES marking installation)
