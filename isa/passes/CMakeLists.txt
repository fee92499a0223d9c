stagesim_module(passes USES analysis)
