stagesim_module(left_out USES inputs report trials)
