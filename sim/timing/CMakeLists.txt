stagesim_add_folders()
stagesim_module(timing USES sampling machine)
