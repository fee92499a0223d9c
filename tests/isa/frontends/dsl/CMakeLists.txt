stagesim_test(dsl USES dsl session)
