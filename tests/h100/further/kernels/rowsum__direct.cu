// Each thread sums a row of 32 floats from global memory.
// launch: --kernel rowsum_direct --grid 2048 --block 128 --arg in=iota:8388608 --arg out=zeros:262144

extern "C" __global__ void rowsum_direct(const float* in, float* out) {
  int i = blockIdx.x * 128 + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 4
  for (int k = 0; k < 32; k++) {
    float v = in[i * 32 + k];
    sum += v;
  }
  out[i] = sum;
}
