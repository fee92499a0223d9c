stagesim_module(nvcc_main NAMESPACE stagesim::tools::nvcc PROGRAM stagesim-against-nvcc USES flags nvcc)
