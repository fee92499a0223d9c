// Smith-Waterman scores of a query of 32 bases against 32768 reads of 64.
// A thread takes a read, with its column in registers and the fused add-and-maximum intrinsic.
// launch: --kernel align_registers --grid 256 --block 128 --arg query=random:32 --arg reads=random:2097152 --arg scores=zeros:32768 --arg count=32768 --arg length=64

extern "C" __global__ void __launch_bounds__(128) align_registers(
    const unsigned char* __restrict__ query, const unsigned char* __restrict__ reads, int* __restrict__ scores,
    int count, int length) {
  int read = blockIdx.x * blockDim.x + threadIdx.x;
  int column[32] = {}, letters[32], best = 0;
#pragma unroll
  for (int i = 0; i < 32; i++) letters[i] = query[i] & 3;
  for (int j = 0; j < length; j++) {
    int base = reads[j * count + read] & 3;
    int diagonal = 0, above = 0;
#pragma unroll
    for (int i = 0; i < 32; i++) {
      int left = column[i];
      above = __viaddmax_s32_relu(diagonal, letters[i] == base ? 2 : -1, max(left, above) - 1);
      column[i] = above;
      diagonal = left;
      best = max(best, above);
    }
  }
  scores[read] = best;
}
