stagesim_test(execution USES verification)
