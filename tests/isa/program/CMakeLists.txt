stagesim_test(program USES program)
