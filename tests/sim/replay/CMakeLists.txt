if(STAGESIM_IMPORTER)
    stagesim_test(replay USES request api)
endif()
