// Prefix sums of 512 values by an up-sweep and a down-sweep.
// launch: --kernel scan_tree --grid 4096 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void scan_tree(const int* in, int* out) {
  __shared__ int s[512];
  int t = threadIdx.x, base = blockIdx.x * 512;
  s[t] = in[base + t];
  s[t + 256] = in[base + t + 256];
  for (int d = 1; d < 512; d *= 2) {
    __syncthreads();
    int j = (t + 1) * 2 * d - 1;
    if (j < 512) s[j] += s[j - d];
  }
  for (int d = 128; d > 0; d /= 2) {
    __syncthreads();
    int j = (t + 1) * 2 * d - 1;
    if (j + d < 512) s[j + d] += s[j];
  }
  __syncthreads();
  out[base + t] = s[t];
  out[base + t + 256] = s[t + 256];
}
