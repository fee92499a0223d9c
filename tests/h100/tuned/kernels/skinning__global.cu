// Linear blend skinning of 600000 vertices, each with four of 256 bones.
// The bones are read from global memory.
// launch: --kernel skinning_global --grid 2344 --block 256 --arg bones=random:768 --arg positions=fill:600000:0.5,1,-2,1 --arg weights=fill:600000:0.4,0.3,0.2,0.1 --arg joints=random:600000 --arg out=zeros:600000 --arg n=600000

__device__ __forceinline__ float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

__device__ __forceinline__ void blend(float4& sum, const float4* bone, float4 position, float weight) {
  sum.x += weight * dot(bone[0], position);
  sum.y += weight * dot(bone[1], position);
  sum.z += weight * dot(bone[2], position);
}

extern "C" __global__ void skinning_global(
    const float4* __restrict__ bones, const float4* __restrict__ positions, const float4* __restrict__ weights,
    const uchar4* __restrict__ joints, float4* __restrict__ out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 p = positions[i], w = weights[i], sum = make_float4(0.0f, 0.0f, 0.0f, 1.0f);
    uchar4 j = joints[i];
    blend(sum, bones + 3 * j.x, p, w.x);
    blend(sum, bones + 3 * j.y, p, w.y);
    blend(sum, bones + 3 * j.z, p, w.z);
    blend(sum, bones + 3 * j.w, p, w.w);
    out[i] = sum;
  }
}
