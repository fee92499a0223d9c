stagesim_test(program USES isa)
