if(STAGESIM_IMPORTER)
    stagesim_test(advice USES session importer)
endif()
