// Cross-entropy loss and its gradient for 512 rows of 12000 logits.
// A block of 1024 finds the maximum and the sum in one pass of 16-byte loads.
// launch: --kernel crossentropy_online --grid 512 --block 1024 --arg logits=fill:6144000:0.5,-1,2,0.25,3 --arg targets=random:512 --arg losses=zeros:512 --arg gradient=zeros:6144000 --arg classes=12000

__device__ __forceinline__ float warp_sum(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x += __shfl_xor_sync(0xffffffff, x, offset);
  return x;
}

__device__ __forceinline__ float warp_max(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x = fmaxf(x, __shfl_xor_sync(0xffffffff, x, offset));
  return x;
}

extern "C" __global__ void __launch_bounds__(1024, 2) crossentropy_online(
    const float* __restrict__ logits, const int* __restrict__ targets, float* __restrict__ losses,
    float* __restrict__ gradient, int classes) {
  __shared__ float tops[32], sums[32];
  int row = blockIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const float4* x = reinterpret_cast<const float4*>(logits + row * classes);
  float top = -1e30f, sum = 0.0f;
  for (int i = threadIdx.x; i < classes / 4; i += 1024) {
    float4 v = x[i];
    float next = fmaxf(fmaxf(top, v.x), fmaxf(v.y, fmaxf(v.z, v.w)));
    sum = sum * __expf(top - next) + __expf(v.x - next) + __expf(v.y - next) + __expf(v.z - next) + __expf(v.w - next);
    top = next;
  }
  float warp_top = warp_max(top);
  sum = warp_sum(sum * __expf(top - warp_top));
  if (lane == 0) {
    tops[warp] = warp_top;
    sums[warp] = sum;
  }
  __syncthreads();
  top = warp_max(tops[lane]);
  float shift = top + __logf(warp_sum(sums[lane] * __expf(tops[lane] - top)));
  int target = targets[row];
  if (threadIdx.x == 0) losses[row] = shift - logits[row * classes + target];
  for (int i = threadIdx.x; i < classes / 4; i += 1024) {
    float4 v = __ldcs(x + i);
    int hit = target - 4 * i;
    v = make_float4(__expf(v.x - shift) - (hit == 0), __expf(v.y - shift) - (hit == 1),
                    __expf(v.z - shift) - (hit == 2), __expf(v.w - shift) - (hit == 3));
    __stcs(reinterpret_cast<float4*>(gradient + row * classes) + i, v);
  }
}
