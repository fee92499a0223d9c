stagesim_module(cuda_headers USES program)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h cuda/*)
list(REMOVE_DUPLICATES headers)
stagesim_embed(stagesim_cuda_headers cuda_headers ${headers})
