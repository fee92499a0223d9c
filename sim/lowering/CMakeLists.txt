stagesim_add_folders()
stagesim_module(lowering USES lowering_target)
