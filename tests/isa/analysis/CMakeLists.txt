stagesim_test(analysis USES analysis)
