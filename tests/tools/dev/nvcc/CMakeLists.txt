if(STAGESIM_IMPORTER)
    stagesim_test(nvcc USES nvcc)
endif()
