// Updates a private array of 16 words at indices that all lanes share.
// launch: --kernel private_array --grid 528 --block 256 --arg out=zeros:135168 --arg zero=0

extern "C" __global__ void private_array(float* out, unsigned zero) {
  unsigned i = blockIdx.x * 256 + threadIdx.x;
  float words[16] = {};
#pragma unroll 1
  for (unsigned step = 0; step < 64; step++) {
#pragma unroll
    for (unsigned k = 0; k < 4; k++) words[(k + step + zero) % 16] += step;
  }
  out[i] = words[zero];
}
