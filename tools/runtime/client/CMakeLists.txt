stagesim_module(client USES protocol LIBRARIES ${CMAKE_DL_LIBS})

# stagesim_runtime_library(NAME FILE [USES module...] [LIBRARIES target...])
# Builds the current folder as libFILE.so, which users' programs load. It lies in lib/stagesim, in the build folder too.
function(stagesim_runtime_library name file)
    stagesim_module(${name} PLUGIN ${file} ${ARGN})
    set_target_properties(${file} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/stagesim" CXX_VISIBILITY_PRESET hidden)
    target_link_options(${file} PRIVATE LINKER:--exclude-libs,ALL,--as-needed,-z,defs,-z,nodelete,-soname,$<TARGET_FILE_NAME:${file}>)
    stagesim_find_bundled_libraries(${file} .)
    set_property(GLOBAL APPEND PROPERTY STAGESIM_RUNTIME_LIBRARIES ${file})
endfunction()
