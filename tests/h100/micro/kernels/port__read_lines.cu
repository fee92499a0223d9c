// One block on each of four SMs reads whole lines that L2 holds.
// launch: --kernel port_read_lines --grid 4 --block 1024 --arg in=zeros:131072 --arg out=zeros:1

extern "C" __global__ void port_read_lines(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 8
  for (int k = 0; k < 256; k++) {
    sum += __ldcg(&in[(i + k * 40992) & 131071]);
  }
  if (sum != 0.0f) out[0] = sum;
}
