if(NOT PROJECT_IS_TOP_LEVEL OR NOT STAGESIM_IMPORTER)
    return()
endif()
stagesim_command_test(install)
target_compile_definitions(test_install PRIVATE
    "BUILD_FOLDER=\"${stagesim_BINARY_DIR}\"" "CONSUMER_FLAGS=\"${CMAKE_CXX_FLAGS}\"" "CONSUMER_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
