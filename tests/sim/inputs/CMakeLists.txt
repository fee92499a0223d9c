stagesim_test(inputs USES inputs process)
