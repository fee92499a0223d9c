stagesim_test(lowering USES lowering devices execution dsl)
