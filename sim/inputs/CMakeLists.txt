stagesim_module(inputs HOT USES launch)
