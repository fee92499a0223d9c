stagesim_test(timing USES timing)
stagesim_add_folders()
