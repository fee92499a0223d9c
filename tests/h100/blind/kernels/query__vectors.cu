// A database query over 6M rows in columns: the discounts given on small orders within a range of dates.
// Eight rows at a time from wide loads, tested without branches; only the prices of the matches are read.
// launch: --kernel query_vectors --grid 1056 --block 256 --arg dates=random:6000000 --arg discounts=random:6000000 --arg quantities=random:6000000 --arg prices=random:6000000 --arg revenue=zeros:1 --arg rows=6000000 --arg from=18000 --arg until=27400 --arg least=110 --arg most=180 --arg below=120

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

extern "C" __global__ void query_vectors(
    const unsigned short* __restrict__ dates, const unsigned char* __restrict__ discounts,
    const unsigned char* __restrict__ quantities, const unsigned* __restrict__ prices,
    unsigned long long* __restrict__ revenue, int rows, int from, int until, int least, int most, int below) {
  unsigned long long sum = 0;
  for (int group = blockIdx.x * blockDim.x + threadIdx.x; group < rows / 8; group += gridDim.x * blockDim.x) {
    uint4 d = reinterpret_cast<const uint4*>(dates)[group];
    unsigned long long eight_discounts = reinterpret_cast<const unsigned long long*>(discounts)[group];
    unsigned long long eight_quantities = reinterpret_cast<const unsigned long long*>(quantities)[group];
    unsigned date_pairs[4] = {d.x, d.y, d.z, d.w};
#pragma unroll
    for (int k = 0; k < 8; k++) {
      int date = date_pairs[k / 2] >> 16 * (k % 2) & 0xFFFF;
      int discount = eight_discounts >> 8 * k & 255, quantity = eight_quantities >> 8 * k & 255;
      bool keep = (date >= from) & (date < until) & (discount >= least) & (discount <= most) & (quantity < below);
      unsigned price = keep ? prices[8 * group + k] : 0;
      sum += (unsigned long long)price * discount;
    }
  }
  add_block(sum, revenue);
}
