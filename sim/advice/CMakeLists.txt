stagesim_module(advice USES inputs inspection lowering report timing verification)
