stagesim_module(lowering USES passes)
