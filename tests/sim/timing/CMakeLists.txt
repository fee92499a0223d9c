stagesim_test(timing USES timing)
