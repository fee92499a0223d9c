# Defines stagesim::clang: the headers and libraries of Clang and LLVM.
function(is_llvm_19 result program)
    execute_process(COMMAND "${program}" --version OUTPUT_VARIABLE version)
    if(NOT version MATCHES "^19\\.")
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

find_program(STAGESIM_LLVM_CONFIG NAMES llvm-config-19 llvm-config NAMES_PER_DIR VALIDATOR is_llvm_19)
if(NOT STAGESIM_LLVM_CONFIG)
    message(FATAL_ERROR "The importer needs llvm-19-dev, libclang-19-dev and libclang-cpp19-dev. "
                        "Install them, or configure with -DSTAGESIM_IMPORTER=OFF.")
endif()
foreach(fact IN ITEMS prefix host-target)
    execute_process(COMMAND "${STAGESIM_LLVM_CONFIG}" --${fact}
        OUTPUT_VARIABLE llvm_${fact} OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

execute_process(
    COMMAND "${STAGESIM_LLVM_CONFIG}" --link-static --libfiles
            bitwriter linker coverage frontendopenmp frontendhlsl frontenddriver frontendoffloading windowsdriver option
    OUTPUT_VARIABLE llvm_archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives}")
set(clang_archives
    CodeGen Frontend Driver Parse Serialization Sema Analysis Edit APINotes ASTMatchers AST Lex Basic Support)
list(TRANSFORM clang_archives REPLACE ".+" "${llvm_prefix}/lib/libclang\\0.a")

# Loading the shared libraries takes longer than compiling a kernel, and needs LLVM's packages. A target with the
# property STAGESIM_STATIC_CLANG has the archives instead, and takes some seconds longer to link.
set(is_static "$<BOOL:$<TARGET_PROPERTY:STAGESIM_STATIC_CLANG>>")
set(static_libraries ${clang_archives} ${llvm_archives} -l:libz.so.1 -l:libzstd.so.1)
set(shared_libraries "${llvm_prefix}/lib/libclang-cpp.so" "${llvm_prefix}/lib/libLLVM-19.so")

# What the host side of whole programs needs besides: an optimiser, a back end, and a reader of debug information.
execute_process(COMMAND "${STAGESIM_LLVM_CONFIG}" --link-static --libfiles passes native symbolize
    OUTPUT_VARIABLE host_archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(host_archives UNIX_COMMAND "${host_archives}")
add_library(stagesim::llvm_for_host INTERFACE IMPORTED GLOBAL)
target_link_libraries(stagesim::llvm_for_host INTERFACE
    stagesim::clang "$<${is_static}:${host_archives};-l:libz.so.1;-l:libzstd.so.1>")

add_library(stagesim::clang INTERFACE IMPORTED GLOBAL)
target_include_directories(stagesim::clang INTERFACE "${llvm_prefix}/include")
target_link_libraries(stagesim::clang INTERFACE "$<IF:${is_static},${static_libraries},${shared_libraries}>")
target_link_options(stagesim::clang INTERFACE "$<${is_static}:LINKER:--gc-sections,--wrap=arc4random,--undefined=__wrap_arc4random>")
