if(STAGESIM_IMPORTER)
    stagesim_command_test(command)
endif()
