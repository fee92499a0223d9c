# Defines stagesim::clang: the headers and libraries of Clang and LLVM.
find_program(STAGESIM_LLVM_CONFIG llvm-config-19)
if(NOT STAGESIM_LLVM_CONFIG)
    message(FATAL_ERROR "The importer needs llvm-19-dev, libclang-19-dev and libclang-cpp19-dev. "
                        "Install them, or configure with -DSTAGESIM_IMPORTER=OFF.")
endif()
execute_process(COMMAND "${STAGESIM_LLVM_CONFIG}" --prefix
    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

execute_process(
    COMMAND "${STAGESIM_LLVM_CONFIG}" --link-static --libfiles
            coverage frontendopenmp frontendhlsl frontenddriver frontendoffloading windowsdriver option
    OUTPUT_VARIABLE llvm_archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives}")
set(clang_archives
    CodeGen Frontend Driver Parse Serialization Sema Analysis Edit APINotes ASTMatchers AST Lex Basic Support)
list(TRANSFORM clang_archives REPLACE ".+" "${llvm_prefix}/lib/libclang\\0.a")

# Relocating the shared libraries takes longer than compiling a kernel. A program with the property
# STAGESIM_QUICK_START has the archives instead, at a fixed address, and takes some seconds longer to link.
set(is_static "$<BOOL:$<TARGET_PROPERTY:STAGESIM_QUICK_START>>")
set(static_libraries ${clang_archives} ${llvm_archives} -l:libz.so.1 -l:libzstd.so.1)
set(shared_libraries "${llvm_prefix}/lib/libclang-cpp.so" "${llvm_prefix}/lib/libLLVM.so")

add_library(stagesim::clang INTERFACE IMPORTED GLOBAL)
target_include_directories(stagesim::clang INTERFACE "${llvm_prefix}/include")
target_link_libraries(stagesim::clang INTERFACE "$<IF:${is_static},${static_libraries},${shared_libraries}>")
target_link_options(stagesim::clang INTERFACE "$<${is_static}:-no-pie;LINKER:--gc-sections>")
