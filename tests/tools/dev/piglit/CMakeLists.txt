if(STAGESIM_IMPORTER)
    stagesim_test(piglit USES piglit)
endif()
