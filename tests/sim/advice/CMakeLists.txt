if(STAGESIM_IMPORTER)
    stagesim_test(advice USES library importer)
endif()
