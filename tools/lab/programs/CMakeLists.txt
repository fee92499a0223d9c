if(STAGESIM_IMPORTER)
    stagesim_module(programs USES sandbox server program_compiler)
endif()
