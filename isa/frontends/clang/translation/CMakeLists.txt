stagesim_module(translation USES compiler flattening passes LIBRARIES stagesim::clang)
