stagesim_test(machine USES trials)
