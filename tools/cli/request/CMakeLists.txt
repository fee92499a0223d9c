stagesim_module(request USES flags session importer dsl_files)
