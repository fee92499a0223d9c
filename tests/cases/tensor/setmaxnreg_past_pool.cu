// The consumers wait for registers that nobody gives up.
// launch: --grid 2 --block 384
// expect: deadlock

__global__ void __launch_bounds__(384, 1) share() {
    if (threadIdx.x < 128) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x >= 128) asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");  // <- deadlock
}
