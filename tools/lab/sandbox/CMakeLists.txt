stagesim_module(sandbox USES marking)

set(clang_headers "")
if(STAGESIM_IMPORTER)
    execute_process(COMMAND "${STAGESIM_LLVM_CONFIG}" --libdir
        OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(clang_headers "${llvm_libraries}/clang/19/include")
endif()
target_compile_definitions(stagesim_sandbox PRIVATE "STAGESIM_CLANG_HEADERS=\"${clang_headers}\"")
