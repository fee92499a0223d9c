// A database query over 6M rows in columns: the discounts given on small orders within a range of dates.
// One row at a time; a column is read only if the conditions before it hold.
// launch: --kernel query_rows --grid 2048 --block 256 --arg dates=random:6000000 --arg discounts=random:6000000 --arg quantities=random:6000000 --arg prices=random:6000000 --arg revenue=zeros:1 --arg rows=6000000 --arg from=18000 --arg until=27400 --arg least=110 --arg most=180 --arg below=120

// Adds the sums of a block of 256 threads to the total.
__device__ __forceinline__ void add_block(unsigned long long sum, unsigned long long* total) {
  __shared__ unsigned long long partial[8];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < 8; warp++) sum += partial[warp];
    atomicAdd(total, sum);
  }
}

extern "C" __global__ void query_rows(
    const unsigned short* __restrict__ dates, const unsigned char* __restrict__ discounts,
    const unsigned char* __restrict__ quantities, const unsigned* __restrict__ prices,
    unsigned long long* __restrict__ revenue, int rows, int from, int until, int least, int most, int below) {
  unsigned long long sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < rows; i += gridDim.x * blockDim.x) {
    if (dates[i] >= from && dates[i] < until && discounts[i] >= least && discounts[i] <= most && quantities[i] < below)
      sum += (unsigned long long)prices[i] * discounts[i];
  }
  add_block(sum, revenue);
}
