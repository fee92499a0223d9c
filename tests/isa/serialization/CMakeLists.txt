stagesim_test(serialization USES serialization dsl)
