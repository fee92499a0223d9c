// Multiplies the four complex 3x3 links of each of 40000 lattice sites by four fixed matrices, in doubles.
// A thread takes a link.
// launch: --kernel gauge_links --grid 1250 --block 128 --arg links=fill:1440000:0.5,-0.25,0.125,0.75,1,0 --arg fixed=random:36 --arg out=zeros:1440000 --arg sites=40000

__device__ __forceinline__ void accumulate(double2& sum, double2 a, double2 b) {
  sum.x += a.x * b.x - a.y * b.y;
  sum.y += a.x * b.y + a.y * b.x;
}

extern "C" __global__ void gauge_links(
    const double2* __restrict__ links, const double2* __restrict__ fixed, double2* __restrict__ out, int sites) {
  int link = blockIdx.x * blockDim.x + threadIdx.x;
  if (link >= 4 * sites) return;
  const double2* b = fixed + link % 4 * 9;
  for (int row = 0; row < 3; row++) {
    double2 sum[3] = {};
    for (int k = 0; k < 3; k++) {
      double2 a = links[link * 9 + row * 3 + k];
      for (int column = 0; column < 3; column++) accumulate(sum[column], a, b[k * 3 + column]);
    }
    for (int column = 0; column < 3; column++) out[link * 9 + row * 3 + column] = sum[column];
  }
}
