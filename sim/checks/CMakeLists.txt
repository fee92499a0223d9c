stagesim_module(checks HOT USES findings machine)
# The screens rely on the vectoriser.
target_compile_options(stagesim_checks PRIVATE -O3)
