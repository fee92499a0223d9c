stagesim_module(checks HOT USES findings machine)
# The screens rely on the vectoriser. At that level GCC sees an overflow in fmt 9 that is not there.
target_compile_options(stagesim_checks PRIVATE -O3 $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
