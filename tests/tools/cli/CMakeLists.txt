if(STAGESIM_IMPORTER)
    stagesim_command_test(cli)
endif()
