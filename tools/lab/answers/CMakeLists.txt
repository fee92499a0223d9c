stagesim_module(answers USES course session importer dsl_files)
