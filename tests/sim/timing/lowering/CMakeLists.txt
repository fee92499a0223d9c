stagesim_test(lowering USES lowering devices machine dsl)
if(STAGESIM_IMPORTER)
    add_subdirectory(kernels)
endif()
