stagesim_module(compiler USES language LIBRARIES stagesim::clang)
target_compile_definitions(stagesim_compiler PRIVATE
    "STAGESIM_CLANG_DRIVER=\"${llvm_prefix}/bin/clang\""
    "STAGESIM_CLANG_HEADERS=\"${llvm_prefix}/lib/clang/19/include\""
    "STAGESIM_CLANG_SYSROOT=\"${llvm_prefix}/${llvm_host-target}/sysroot\"")
