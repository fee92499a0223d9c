if(STAGESIM_IMPORTER)
    stagesim_test(published USES library importer)
endif()
