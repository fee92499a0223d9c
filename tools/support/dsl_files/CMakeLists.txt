stagesim_module(dsl_files USES installation serialization process)
add_dependencies(stagesim_dsl_files stagesim_recorder)

# A sanitized recorder loads only into a program that has the sanitizer's runtime.
string(REGEX MATCH "-fsanitize=[^ ]+" sanitizer "${CMAKE_CXX_FLAGS}")
target_compile_definitions(stagesim_dsl_files PRIVATE "STAGESIM_SANITIZER=\"${sanitizer}\"")
