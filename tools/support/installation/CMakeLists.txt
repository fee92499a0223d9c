stagesim_module(installation USES resources)

set(STAGESIM_DSL_COMPILER c++ CACHE STRING "What compiles DSL files, unless the user sets CXX")
set(dsl_compiler "${STAGESIM_DSL_COMPILER}")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    # It must link the same sanitizer's runtime as the recorder has.
    set(dsl_compiler "${CMAKE_CXX_COMPILER}")
endif()
target_compile_definitions(stagesim_installation PRIVATE
    "STAGESIM_SOURCE_DIRECTORY=\"${stagesim_SOURCE_DIR}\""
    "STAGESIM_BUILT_RECORDER=\"$<TARGET_FILE:stagesim_recorder>\""
    "STAGESIM_DSL_COMPILER=\"${dsl_compiler}\"")
