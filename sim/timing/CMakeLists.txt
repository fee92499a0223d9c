stagesim_add_folders()
stagesim_module(timing USES checks sampling)
