// A reduction that is not one of the non-uniform kind wants the whole sub-group.
// launch: --global 32 --local 32 --arg out=zeros:32
// expect: barrier-divergence
kernel void k(global int* out) {
    if (get_global_id(0) >= 20) return;
    out[get_global_id(0)] = sub_group_reduce_add(1);  // <- barrier-divergence
}
