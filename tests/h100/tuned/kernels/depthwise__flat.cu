// A depthwise 3x3 convolution with ReLU6 over 1152 planes of 56x56, in 144 channels.
// A grid-stride loop over the outputs, which finds its coordinates by division.
// launch: --kernel depthwise_flat --grid 2112 --block 256 --arg in=fill:3612672:0.5,1,-0.25 --arg filter=random:1296 --arg out=zeros:3612672 --arg planes=1152 --arg channels=144 --arg size=56

extern "C" __global__ void depthwise_flat(
    const float* __restrict__ in, const float* __restrict__ filter, float* __restrict__ out, int planes, int channels,
    int size) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < planes * size * size; i += gridDim.x * blockDim.x) {
    int x = i % size, y = i / size % size, plane = i / size / size;
    const float* taps = filter + plane % channels * 9;
    float sum = 0.0f;
#pragma unroll
    for (int dy = -1; dy <= 1; dy++)
#pragma unroll
      for (int dx = -1; dx <= 1; dx++)
        if (y + dy >= 0 && y + dy < size && x + dx >= 0 && x + dx < size)
          sum += taps[dy * 3 + dx + 4] * in[i + dy * size + dx];
    out[i] = fminf(fmaxf(sum, 0.0f), 6.0f);
  }
}
