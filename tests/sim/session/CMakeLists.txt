stagesim_test(session USES api)
