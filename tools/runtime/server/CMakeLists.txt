stagesim_module(server USES session opencl_program serialization host_code installation process)
