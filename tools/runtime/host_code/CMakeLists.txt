stagesim_module(host_code USES language protocol LIBRARIES stagesim::llvm_for_host)
