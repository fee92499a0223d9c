# PoCL has its own version of LLVM, so it gets a program of its own. Only tools/benchmark/run builds it.
if(STAGESIM_TESTS AND STAGESIM_IMPORTER)
    find_package(OpenCL REQUIRED)
    add_executable(stagesim-native EXCLUDE_FROM_ALL native.cpp)
    stagesim_configure(stagesim-native)
    target_link_libraries(stagesim-native PRIVATE OpenCL::OpenCL)
endif()
