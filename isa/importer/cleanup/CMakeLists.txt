stagesim_module(cleanup USES program)
