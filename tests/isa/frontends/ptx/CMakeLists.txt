stagesim_test(ptx USES ptx)
