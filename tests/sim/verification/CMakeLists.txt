if(STAGESIM_IMPORTER)
    stagesim_test(verification USES api)
endif()
