stagesim_module(compiler USES language resources LIBRARIES stagesim::clang)
target_compile_definitions(stagesim_compiler PRIVATE
    "STAGESIM_CLANG_DRIVER=\"${llvm_prefix}/bin/clang\""
    "STAGESIM_CLANG_SYSROOT=\"${llvm_prefix}/${llvm_host-target}/sysroot\"")
