if(STAGESIM_IMPORTER)
    stagesim_test(importer USES importer library)
endif()
