stagesim_module(compiler USES language resources LIBRARIES stagesim::clang)
target_compile_definitions(stagesim_compiler PRIVATE
    "STAGESIM_CLANG_PREFIX=\"${llvm_prefix}\""
    "STAGESIM_CLANG_SYSROOT=\"${llvm_prefix}/${llvm_host-target}/sysroot\"")
