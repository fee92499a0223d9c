if(STAGESIM_IMPORTER)
    stagesim_test(cuda USES importer session)
endif()
