stagesim_module(launch USES program)
