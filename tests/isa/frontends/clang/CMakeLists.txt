if(STAGESIM_IMPORTER)
    stagesim_test(importer USES importer session)
endif()
stagesim_add_folders()
