stagesim_module(ptx USES passes)
