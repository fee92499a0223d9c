// launch: --global 32 --local 32 --arg out=zeros:32
// expect: barrier-divergence
kernel void k(global int* out) {
    int i = get_global_id(0);
    out[i] = sub_group_broadcast(i, i ^ 1);  // <- barrier-divergence
}
