// Prefix sums of 256 values by doubling.
// launch: --kernel scan_hillis --grid 8192 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void scan_hillis(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int s[2][256];
  int t = threadIdx.x, from = 0;
  s[0][t] = in[i];
  __syncthreads();
  for (int d = 1; d < 256; d *= 2) {
    int v = s[from][t];
    if (t >= d) v += s[from][t - d];
    from ^= 1;
    s[from][t] = v;
    __syncthreads();
  }
  out[i] = s[from][t];
}
