stagesim_test(dsl USES dsl library)
