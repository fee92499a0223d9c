# Defines stagesim::clang: the headers and libraries of Clang and LLVM.
find_program(STAGESIM_LLVM_CONFIG llvm-config-19)
if(NOT STAGESIM_LLVM_CONFIG)
    message(FATAL_ERROR "The importer needs llvm-19-dev, libclang-19-dev and libclang-cpp19-dev. "
                        "Install them, or configure with -DSTAGESIM_IMPORTER=OFF.")
endif()
execute_process(COMMAND "${STAGESIM_LLVM_CONFIG}" --prefix
    OUTPUT_VARIABLE llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(stagesim::clang INTERFACE IMPORTED GLOBAL)
target_include_directories(stagesim::clang INTERFACE "${llvm_prefix}/include")
target_link_libraries(stagesim::clang INTERFACE "${llvm_prefix}/lib/libclang-cpp.so" "${llvm_prefix}/lib/libLLVM.so")
