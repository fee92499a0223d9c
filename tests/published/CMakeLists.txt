if(STAGESIM_IMPORTER)
    stagesim_test(published USES session importer)
endif()
