// 16384 bodies pulled by 512, in doubles.
// launch: --kernel nbody_double --grid 128 --block 128 --arg bodies=iota:16384 --arg out=zeros:16384

extern "C" __global__ void nbody_double(const float4* bodies, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float4 tile[128];
  float4 me = bodies[i];
  double pull = 0;
  for (int base = 0; base < 512; base += 128) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 128; j++) {
      float4 other = tile[j];
      double dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
      double inverse = rsqrt(dx * dx + dy * dy + dz * dz + 1);
      pull += other.w * inverse * inverse * inverse * dx;
    }
    __syncthreads();
  }
  out[i] = pull;
}
