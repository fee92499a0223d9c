// One warp on each multiprocessor chases four lines at a time from DRAM.
// launch: --kernel loaded_four_lines --grid 132 --block 32 --arg next=iota:274560 --arg out=zeros:4224

extern "C" __global__ void loaded_four_lines(const int4* next, int* out) {
  int i = blockIdx.x * 32 + threadIdx.x;
  int p = i;
#pragma unroll 8
  for (int k = 0; k < 64; k++) {
    int4 v = next[p];
    p = (v.x + v.y + v.z + v.w) / 16 + 4224;
  }
  out[i] = p;
}
