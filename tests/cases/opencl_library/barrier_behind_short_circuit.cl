// The helper's barrier is on the right of &&, which most items skip.
// launch: --global 64 --local 64 --arg out=zeros:64
// expect: barrier-divergence
int group_is_ready(void) {
    barrier(CLK_LOCAL_MEM_FENCE);  // <- barrier-divergence
    return 1;
}

kernel void leaders(global int* out) {
    out[get_local_id(0)] = get_local_id(0) < 9 && group_is_ready();
}
