find_path(STAGESIM_OPENCL_HEADERS CL/cl_icd.h REQUIRED DOC "The folder above Khronos's OpenCL headers")

# An installable client driver, or ICD. The importer's module for OpenCL C has the name `opencl`.
stagesim_runtime_library(icd stagesim_icd USES client isa)
set_target_properties(stagesim_icd PROPERTIES OUTPUT_NAME stagesim_opencl)
target_include_directories(stagesim_icd SYSTEM PRIVATE "${STAGESIM_OPENCL_HEADERS}")
target_compile_definitions(stagesim_icd PRIVATE CL_TARGET_OPENCL_VERSION=300 "STAGESIM_VERSION=\"${PROJECT_VERSION}\"")
