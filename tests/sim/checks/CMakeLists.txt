if(STAGESIM_IMPORTER)
    stagesim_test(checks USES request session importer process dsl)
    # The oracle does the heavy work of this suite.
    target_compile_options(test_checks PRIVATE -Og)
endif()
