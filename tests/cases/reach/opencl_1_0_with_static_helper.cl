// The first version of the language, with a keyword that its compilers accepted before the standard did.
// launch: --std CL1.0 --global 64 --local 64 --arg counter=zeros:1
// expect: clean
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
static int step_of(int id) { return id % 2; }

__kernel void count(__global int* counter) { atom_add(counter, step_of(get_global_id(0))); }
