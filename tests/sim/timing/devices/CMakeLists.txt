stagesim_test(devices USES devices)
