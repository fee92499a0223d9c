stagesim_module(marking USES course library importer recording)
