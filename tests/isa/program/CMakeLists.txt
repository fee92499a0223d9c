stagesim_test(program USES isa)
stagesim_add_folders()
