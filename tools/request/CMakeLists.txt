stagesim_module(request USES flags library importer recording)
