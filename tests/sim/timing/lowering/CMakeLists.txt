stagesim_test(lowering USES lowering devices checks dsl)
if(STAGESIM_IMPORTER)
    add_subdirectory(kernels)
endif()
