if(STAGESIM_IMPORTER)
    stagesim_command_test(docs)
endif()
