stagesim_module(ptx USES program)
