// launch: --global 64 --local 64 --arg out=zeros:64
// expect: refused
// says: sub-groups of 128
__attribute__((intel_reqd_sub_group_size(128))) kernel void k(global int* out) {
    out[get_global_id(0)] = sub_group_reduce_add(1);
}
