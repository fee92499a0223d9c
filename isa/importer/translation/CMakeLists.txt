stagesim_module(translation USES compiler flattening language cleanup LIBRARIES stagesim::clang)
