stagesim_module(recording USES installation serialization process)
add_dependencies(stagesim_recording stagesim_recorder)

# A sanitized recorder loads only into a program that has the sanitizer's runtime.
string(REGEX MATCH "-fsanitize=[^ ]+" sanitizer "${CMAKE_CXX_FLAGS}")
target_compile_definitions(stagesim_recording PRIVATE "STAGESIM_SANITIZER=\"${sanitizer}\"")
