stagesim_module(compiler USES language LIBRARIES stagesim::clang)
target_compile_definitions(stagesim_compiler PRIVATE STAGESIM_CLANG_DRIVER="${llvm_prefix}/bin/clang")
