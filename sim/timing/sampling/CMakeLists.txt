stagesim_module(sampling HOT USES model)
