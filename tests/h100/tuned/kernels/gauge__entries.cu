// Multiplies the four complex 3x3 links of each of 40000 lattice sites by four fixed matrices, in doubles.
// A thread takes one entry of a product, and a block four sites.
// launch: --kernel gauge_entries --grid 10000 --block 144 --arg links=fill:1440000:0.5,-0.25,0.125,0.75,1,0 --arg fixed=random:36 --arg out=zeros:1440000 --arg sites=40000

__device__ __forceinline__ void accumulate(double2& sum, double2 a, double2 b) {
  sum.x += a.x * b.x - a.y * b.y;
  sum.y += a.x * b.y + a.y * b.x;
}

extern "C" __global__ void gauge_entries(
    const double2* __restrict__ links, const double2* __restrict__ fixed, double2* __restrict__ out, int sites) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= 36 * sites) return;
  int link = i / 9, row = i % 9 / 3, column = i % 3;
  double2 sum = {};
  for (int k = 0; k < 3; k++) accumulate(sum, links[link * 9 + row * 3 + k], fixed[link % 4 * 9 + k * 3 + column]);
  out[i] = sum;
}
