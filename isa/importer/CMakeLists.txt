add_subdirectory(cleanup)
add_subdirectory(language)
add_subdirectory(opencl)

if(NOT STAGESIM_IMPORTER)
    add_subdirectory(absent)
    return()
endif()

include(clang.cmake)
add_subdirectory(compiler)
add_subdirectory(flattening)
add_subdirectory(translation)
stagesim_module(importer USES translation opencl cuda)
