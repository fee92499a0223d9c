stagesim_module(serialization USES program)
