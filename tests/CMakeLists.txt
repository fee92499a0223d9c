find_package(Catch2 REQUIRED)
stagesim_add_folders()
