// The unlock is relaxed, so the next holder is not ordered after the update.
// launch: --grid 2 --block 32 --arg lock=zeros:1 --arg sum=zeros:1
// expect: data-race
// allow: uninitialized-read
__global__ void locked(int* lock, int* sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *sum += threadIdx.x;  // <- data-race
  atomicExch(lock, 0);
}
