stagesim_module(resources)
target_compile_definitions(stagesim_resources PRIVATE
    "STAGESIM_CLANG_HEADERS=\"$<$<BOOL:${STAGESIM_IMPORTER}>:${llvm_prefix}/lib/clang/19/include>\"")
