// One generation of the Game of Life on a torus of 4096x2048 cells, a byte each.
// Each thread takes four cells in a word, and carries the sums of rows down eight rows.
// launch: --kernel life_words --grid 8,256 --block 128 --arg in=fill:8388608:1,0,0,1,1,0,1,0 --arg out=zeros:8388608 --arg width=4096 --arg height=2048

extern "C" __global__ void life_words(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width, int height) {
  const unsigned* cells = reinterpret_cast<const unsigned*>(in);
  int words = width / 4, x = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * 8;
  auto across = [&](int y) {
    const unsigned* row = cells + (y & (height - 1)) * words;
    return row[x] + __funnelshift_l(row[(x - 1) & (words - 1)], row[x], 8) +
           __funnelshift_r(row[x], row[(x + 1) & (words - 1)], 8);
  };
  unsigned above = across(top - 1), here = across(top);
#pragma unroll
  for (int r = 0; r < 8; r++) {
    int at = (top + r) * words + x;
    unsigned below = across(top + r + 1), self = cells[at];
    unsigned wrong = ((above + here + below - self) | self) ^ 0x03030303;
    reinterpret_cast<unsigned*>(out)[at] = ~(wrong | wrong >> 1 | wrong >> 2 | wrong >> 3) & 0x01010101;
    above = here;
    here = below;
  }
}
