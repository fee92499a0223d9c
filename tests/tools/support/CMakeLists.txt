stagesim_test(support USES dsl_files)
