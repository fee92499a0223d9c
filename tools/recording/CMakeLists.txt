stagesim_module(recording USES serialization process)
add_dependencies(stagesim_recording stagesim_recorder)

# A sanitized recorder loads only into a program that has the sanitizer's runtime.
string(REGEX MATCH "-fsanitize=[^ ]+" sanitizer "${CMAKE_CXX_FLAGS}")
set(default_compiler c++)
if(sanitizer)
    set(default_compiler "${CMAKE_CXX_COMPILER}")
endif()
target_compile_definitions(stagesim_recording PRIVATE
    "STAGESIM_SOURCE_DIRECTORY=\"${stagesim_SOURCE_DIR}\""
    "STAGESIM_BUILT_RECORDER=\"$<TARGET_FILE:stagesim_recorder>\""
    "STAGESIM_SANITIZER=\"${sanitizer}\""
    "STAGESIM_DEFAULT_COMPILER=\"${default_compiler}\"")
