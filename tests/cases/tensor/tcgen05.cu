// Blackwell's tensor cores are refused by name.
// launch: --grid 1 --block 32
// expect: refused
// says: tcgen05

__global__ void wait() { asm volatile("tcgen05.wait::ld.sync.aligned;"); }
