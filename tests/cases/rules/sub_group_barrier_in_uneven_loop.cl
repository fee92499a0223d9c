// The lanes of a sub-group make different numbers of passes.
// launch: --global 32 --local 32 --arg out=zeros:32
// expect: barrier-divergence
kernel void k(global int* out) {
    for (int pass = 0; pass <= get_sub_group_local_id() % 2; ++pass) {
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);  // <- barrier-divergence
    }
    out[get_global_id(0)] = 1;
}
