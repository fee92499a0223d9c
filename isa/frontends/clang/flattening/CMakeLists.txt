stagesim_module(flattening USES isa LIBRARIES stagesim::clang)
