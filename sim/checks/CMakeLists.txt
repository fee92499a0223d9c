stagesim_module(checks HOT USES memory)
# The screens rely on the vectoriser.
target_compile_options(stagesim_checks PRIVATE -O3)
