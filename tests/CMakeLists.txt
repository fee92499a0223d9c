find_package(Catch2 2.13 REQUIRED)
stagesim_add_folders()
