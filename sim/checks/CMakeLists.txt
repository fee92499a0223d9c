stagesim_module(checks HOT USES findings machine)
# The screens rely on the vectoriser. At that level GCC sees an overflow in fmt 9 and a bad free of a vector, and neither is there.
target_compile_options(stagesim_checks PRIVATE -O3 $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow -Wno-free-nonheap-object>)
