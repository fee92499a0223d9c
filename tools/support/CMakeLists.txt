stagesim_add_folders()
