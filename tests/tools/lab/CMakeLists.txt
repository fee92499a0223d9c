if(NOT STAGESIM_IMPORTER)
    return()
endif()
stagesim_command_test(lab USES course NEEDS sandbox landlock confinement)

add_test(NAME course COMMAND stagesim lab verify)
set_tests_properties(course PROPERTIES ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
