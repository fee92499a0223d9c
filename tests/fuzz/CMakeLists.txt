option(STAGESIM_FUZZ "Build the libFuzzer targets, which need Clang" OFF)
if(STAGESIM_FUZZ)
    stagesim_add_folders()
endif()
