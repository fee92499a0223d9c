if(STAGESIM_IMPORTER)
    stagesim_test(imported_session USES api)
endif()
