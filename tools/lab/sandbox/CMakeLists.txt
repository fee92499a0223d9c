stagesim_module(sandbox USES answers installation)
