stagesim_test(memory USES memory)
