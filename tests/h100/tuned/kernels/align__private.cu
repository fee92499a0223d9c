// Smith-Waterman scores of a query of 32 bases against 32768 reads of 64.
// A thread takes a read, with its column in a private array whose length is known only at run time.
// launch: --kernel align_private --grid 256 --block 128 --arg query=random:32 --arg reads=random:2097152 --arg scores=zeros:32768 --arg count=32768 --arg length=64 --arg query_length=32

extern "C" __global__ void align_private(
    const unsigned char* __restrict__ query, const unsigned char* __restrict__ reads, int* __restrict__ scores,
    int count, int length, int query_length) {
  int read = blockIdx.x * blockDim.x + threadIdx.x;
  int column[64], best = 0;
  for (int i = 0; i < query_length; i++) column[i] = 0;
  for (int j = 0; j < length; j++) {
    int base = reads[j * count + read] & 3;
    int diagonal = 0, above = 0;
    for (int i = 0; i < query_length; i++) {
      int left = column[i];
      above = max(max(diagonal + ((query[i] & 3) == base ? 2 : -1), 0), max(left, above) - 1);
      column[i] = above;
      diagonal = left;
      best = max(best, above);
    }
  }
  scores[read] = best;
}
