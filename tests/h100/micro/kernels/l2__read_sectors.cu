// Every SM reads one sector of each line that L2 holds.
// launch: --kernel l2_read_sectors --grid 264 --block 1024 --arg in=zeros:1048576 --arg out=zeros:1

extern "C" __global__ void l2_read_sectors(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 8
  for (int k = 0; k < 32; k++) {
    sum += __ldcg(&in[(i * 32 + k * 40968) & 1048575]);
  }
  if (sum != 0.0f) out[0] = sum;
}
