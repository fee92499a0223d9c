// Blocks that wait for each other. `words` starts as zeros, and `n` says how much they do.

__device__ float compute(int passes) {
  float x = 0;
#pragma unroll 1
  for (int k = 0; k < passes; k++) x = x * x + 0.25f;
  return x;
}

// The first block computes and then raises a flag, which the others poll.
extern "C" __global__ void flag(int* words, float* out, int n) {
  volatile int* ready = words;
  if (blockIdx.x == 0) {
    out[threadIdx.x] = compute(n);
    *ready = 1;
  } else {
    while (*ready == 0) {}
  }
}

// Each block waits for the one before it.
extern "C" __global__ void relay(int* words, float* out, int n) {
  if (threadIdx.x == 0) {
    while (atomicAdd(words, 0) != blockIdx.x) {}
    out[blockIdx.x] = compute(n);
    atomicExch(words, blockIdx.x + 1);
  }
}

// In each of n phases another block is the slow one.
extern "C" __global__ void grid_barrier(int* words, float* out, int n) {
  float x = 0;
  for (int phase = 0; phase < n; phase++) {
    x += compute(blockIdx.x == phase ? 1000 : 1);
    __syncthreads();
    if (threadIdx.x == 0) {
      atomicAdd(words, 1);
      while (*(volatile int*)words < (phase + 1) * gridDim.x) {}
    }
    __syncthreads();
  }
  out[blockIdx.x] = x;
}

// Every thread takes one lock, which a plain store releases.
extern "C" __global__ void lock(int* words, float* out, int n) {
  while (atomicCAS(words, 0, 1) != 0) {}
  out[0] += compute(n);
  __threadfence();
  words[0] = 0;
}

// One thread of each block adds by compare-and-swap.
extern "C" __global__ void retry(int* words, float* out, int n) {
  if (threadIdx.x == 0) {
    int seen = 0, expected;
    do {
      expected = seen;
      seen = atomicCAS(words, expected, expected + n);
    } while (seen != expected);
  }
}

// The first block is the slowest, so it is the one to finish the reduction.
extern "C" __global__ void last_block(int* words, float* out, int n) {
  __shared__ bool is_last;
  out[blockIdx.x] = compute(blockIdx.x == 0 ? n : 1);
  __threadfence();
  if (threadIdx.x == 0) is_last = atomicAdd(words, 1) == gridDim.x - 1;
  __syncthreads();
  if (is_last) out[0] = compute(n);
}

// Two blocks take two locks in opposite orders, which works only if one runs after the other.
extern "C" __global__ void crossed_locks(int* words, float* out, int n) {
  if (threadIdx.x == 0) {
    while (atomicCAS(&words[blockIdx.x], 0, 1) != 0) {}
    while (atomicCAS(&words[1 - blockIdx.x], 0, 1) != 0) {}
    atomicExch(&words[1 - blockIdx.x], 0);
    atomicExch(&words[blockIdx.x], 0);
  }
}

extern "C" __global__ void never_raised(int* words, float* out, int n) {
  while (*(volatile int*)words == 0) {}
}

// The first warp computes and then raises a flag in shared memory, after which the second computes.
extern "C" __global__ void shared_flag(int* words, float* out, int n) {
  __shared__ volatile int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  while (threadIdx.x >= 32 && ready == 0) {}
  out[threadIdx.x] = compute(n);
  if (threadIdx.x == 0) ready = 1;
}

// The first warp draws a ticket before each phase, for which the second waits at an mbarrier.
extern "C" __global__ void pipeline(int* words, float* out, int n) {
  __shared__ unsigned long long full;
  unsigned address = __cvta_generic_to_shared(&full);
  if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address) : "memory");
  __syncthreads();
  for (int phase = 0; phase < n; phase++) {
    if (threadIdx.x == 0 && atomicAdd(words, 1) >= 0) {
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address) : "memory");
    }
    for (unsigned done = threadIdx.x < 32; !done;) {
      asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
                   : "=r"(done) : "r"(address), "r"(phase % 2) : "memory");
    }
    __syncthreads();
  }
}
