// Only the producer's warp gives its registers up.
// launch: --grid 2 --block 384
// expect: barrier-divergence

__global__ void __launch_bounds__(384, 1) share() {
    if (threadIdx.x < 32) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");  // <- barrier-divergence
    if (threadIdx.x >= 128) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
}
