stagesim_test(questions USES session dsl)
