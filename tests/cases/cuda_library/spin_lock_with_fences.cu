// Every thread takes a lock built from atomicCAS, with a fence on each side of the critical section.
// launch: --grid 2 --block 32 --arg lock=zeros:1 --arg sum=zeros:1
// expect: clean
__global__ void locked(int* lock, int* sum) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  *sum += threadIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}
