stagesim_test(library USES api)
