if(STAGESIM_IMPORTER)
    stagesim_command_test(programs)
    find_package(OpenCL REQUIRED)
    target_compile_definitions(test_programs PRIVATE "C_COMPILER=\"${CMAKE_C_COMPILER}\"" "CXX_COMPILER=\"${CMAKE_CXX_COMPILER}\""
        "OPENCL_FLAGS=\"-I '${OpenCL_INCLUDE_DIR}' '${OpenCL_LIBRARY}'\"")
endif()
