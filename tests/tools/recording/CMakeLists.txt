stagesim_test(recording USES recording)
