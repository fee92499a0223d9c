// launch: --global 64 --local 64 --arg out=zeros:64 --device h100
// expect: refused
// says: requires 16
__attribute__((intel_reqd_sub_group_size(16))) kernel void k(global int* out) {
    out[get_global_id(0)] = sub_group_reduce_add(1);
}
