// Tasks of unequal length, shared out in several ways.

__device__ float run_task(int task, float x) {
  int passes = task % 32 == 0 ? 200 : 10;
#pragma unroll 1
  for (int k = 0; k < passes; k++) x = x * x + 0.25f;
  return x;
}

// With 32 warps, every long task falls to the first.
extern "C" __global__ void dealt(int* next, float* out, int tasks) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = 0;
  for (int task = i / 32; task < tasks; task += gridDim.x * blockDim.x / 32) x = run_task(task, x);
  out[i] = x;
}

extern "C" __global__ void by_block(int* next, float* out, int tasks) {
  __shared__ int taken;
  float x = 0;
  while (true) {
    if (threadIdx.x == 0) taken = atomicAdd(next, 1);
    __syncthreads();
    int task = taken;
    __syncthreads();
    if (task >= tasks) break;
    x = run_task(task, x);
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

__device__ float run_queue(int* next, int tasks) {
  float x = 0;
  while (true) {
    int task = 0;
    if (threadIdx.x % 32 == 0) task = atomicAdd(next, 1);
    task = __shfl_sync(0xffffffffu, task, 0);
    if (task >= tasks) return x;
    x = run_task(task, x);
  }
}

extern "C" __global__ void by_warp(int* next, float* out, int tasks) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = run_queue(next, tasks);
}

// Each block has all the tasks, and its warps share them.
extern "C" __global__ void within_block(int* next, float* out, int tasks) {
  __shared__ int own_next;
  if (threadIdx.x == 0) own_next = 0;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = run_queue(&own_next, tasks);
}
