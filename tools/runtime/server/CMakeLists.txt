stagesim_module(server USES session importer serialization host_code installation process)
