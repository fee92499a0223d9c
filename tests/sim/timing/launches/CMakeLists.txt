if(STAGESIM_IMPORTER)
    stagesim_test(timed_launches USES request session)
endif()
