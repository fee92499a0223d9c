stagesim_add_folders()
stagesim_module(trials USES checks)
