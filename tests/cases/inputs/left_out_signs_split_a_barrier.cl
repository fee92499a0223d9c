// Only values of both signs send the work-items different ways.
// launch: --global 64 --local 64
// expect: barrier-divergence
// says: random values
kernel void positive(global const float* in, global float* out) {
    if (in[get_global_id(0)] < 0) return;
    barrier(CLK_GLOBAL_MEM_FENCE);  // <- barrier-divergence
    out[get_global_id(0)] = 1;
}
