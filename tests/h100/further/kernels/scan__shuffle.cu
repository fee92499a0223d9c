// Prefix sums of 256 values with shuffles.
// launch: --kernel scan_shuffle --grid 8192 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void scan_shuffle(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int totals[8];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int v = in[i];
#pragma unroll
  for (int d = 1; d < 32; d *= 2) {
    int below = __shfl_up_sync(0xffffffffu, v, d);
    if (lane >= d) v += below;
  }
  if (lane == 31) totals[warp] = v;
  __syncthreads();
#pragma unroll 1
  for (int w = 0; w < warp; w++) v += totals[w];
  out[i] = v;
}
