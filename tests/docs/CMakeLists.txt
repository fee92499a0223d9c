if(STAGESIM_IMPORTER)
    stagesim_command_test(docs)
    add_dependencies(test_docs example_scan)
endif()
