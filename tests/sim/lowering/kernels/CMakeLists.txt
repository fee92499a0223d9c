stagesim_test(lowered_kernels USES request library importer)
