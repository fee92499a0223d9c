stagesim_test(session USES api)
stagesim_add_folders()
