// Padding the rows against bank conflicts took away the alignment that the vector store needs.
// launch: --grid 1 --block 8 --arg out=zeros:8
// expect: misaligned-access
__global__ void stage(float* out) {
  __shared__ __align__(16) float tile[8][5];
  *reinterpret_cast<float4*>(&tile[threadIdx.x][0]) = make_float4(1, 2, 3, 4);  // <- misaligned-access
  out[threadIdx.x] = tile[threadIdx.x][1];
}
