if(STAGESIM_IMPORTER)
    stagesim_test(tensor USES request session importer exporting dsl)
endif()
