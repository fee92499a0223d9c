stagesim_test(lowered_kernels USES request session importer)
