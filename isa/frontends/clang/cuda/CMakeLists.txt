stagesim_module(cuda USES language ptx)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS headers/*.h headers/cuda/*)
list(REMOVE_DUPLICATES headers)
stagesim_embed(stagesim_cuda cuda_headers headers ${headers})
