stagesim_test(questions USES library dsl)
