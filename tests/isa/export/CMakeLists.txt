if(NOT STAGESIM_IMPORTER)
    return()
endif()

# PoCL has its own version of LLVM, so it cannot share a process with the importer.
find_package(OpenCL REQUIRED)
add_executable(opencl_runner runner/main.cpp)
stagesim_configure(opencl_runner)
# It holds no code of stagesim's, and PoCL leaks.
target_compile_options(opencl_runner PRIVATE -O0 -fno-sanitize=all)
target_link_options(opencl_runner PRIVATE -fno-sanitize=all)
target_link_libraries(opencl_runner PRIVATE OpenCL::OpenCL)

stagesim_test(export USES exporting dsl importer session process)
add_dependencies(test_export opencl_runner)
target_compile_definitions(test_export PRIVATE "OPENCL_RUNNER=\"$<TARGET_FILE:opencl_runner>\"")
