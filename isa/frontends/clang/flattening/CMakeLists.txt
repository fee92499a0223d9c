stagesim_module(flattening USES isa compiler LIBRARIES stagesim::clang)
