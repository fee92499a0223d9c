// Smith-Waterman scores of a query of 32 bases against 32768 reads of 64.
// Eight lanes take a read along its antidiagonals, four rows each, and hand on cells by shuffles.
// launch: --kernel align_wavefront --grid 1024 --block 256 --arg query=random:32 --arg reads=random:2097152 --arg scores=zeros:32768 --arg count=32768 --arg length=64

extern "C" __global__ void align_wavefront(
    const unsigned char* __restrict__ query, const unsigned char* __restrict__ reads, int* __restrict__ scores,
    int count, int length) {
  int read = (blockIdx.x * blockDim.x + threadIdx.x) / 8, lane = threadIdx.x % 8;
  int column[4] = {}, letters[4], corner = 0, best = 0;
  for (int i = 0; i < 4; i++) letters[i] = query[lane * 4 + i] & 3;
  for (int step = 0; step < length + 7; step++) {
    int handed = __shfl_up_sync(0xffffffff, column[3], 1, 8);
    int above = lane == 0 ? 0 : handed, diagonal = corner;
    corner = above;
    int j = step - lane;
    if (j >= 0 && j < length) {
      int base = reads[j * count + read] & 3;
      for (int i = 0; i < 4; i++) {
        int left = column[i];
        above = max(max(diagonal + (letters[i] == base ? 2 : -1), 0), max(left, above) - 1);
        column[i] = above;
        diagonal = left;
        best = max(best, above);
      }
    }
  }
  for (int offset = 4; offset > 0; offset /= 2) best = max(best, __shfl_xor_sync(0xffffffff, best, offset));
  if (lane == 0) scores[read] = best;
}
