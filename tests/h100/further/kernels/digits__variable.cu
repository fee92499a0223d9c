// Sums of digits, dividing by a variable.
// launch: --kernel digits_variable --grid 4096 --block 256 --arg in=iota:1048576 --arg out=zeros:1048576 --arg base=10

extern "C" __global__ void digits_variable(const unsigned* in, unsigned* out, unsigned base) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned v = in[i] * 2654435761u, sum = 0;
#pragma unroll 10
  for (int k = 0; k < 10; k++) {
    sum += v % base;
    v /= base;
  }
  out[i] = sum;
}
