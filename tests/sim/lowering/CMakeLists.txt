stagesim_test(lowering USES lowering devices execution dsl)
if(STAGESIM_IMPORTER)
    add_subdirectory(kernels)
endif()
