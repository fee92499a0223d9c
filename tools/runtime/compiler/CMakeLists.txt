stagesim_module(program_compiler USES importer dsl_files protocol LIBRARIES stagesim::llvm_for_host)
