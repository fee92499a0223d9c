stagesim_module(flattening USES program LIBRARIES stagesim::clang)
