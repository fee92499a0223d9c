// Tomographic back-projection of 120 views of 768 bins onto 512x512 pixels, with linear interpolation.
// One pixel for each thread, which computes the direction of each view.
// launch: --kernel backproject_pixel --grid 32,32 --block 16,16 --arg sinogram=random:92160 --arg image=zeros:262144 --arg size=512 --arg views=120 --arg bins=768

extern "C" __global__ void backproject_pixel(
    const float* __restrict__ sinogram, float* __restrict__ image, int size, int views, int bins) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float px = x - 0.5f * size, py = y - 0.5f * size, step = 3.14159265f / views, sum = 0.0f;
  for (int view = 0; view < views; view++) {
    float position = px * __cosf(view * step) + py * __sinf(view * step) + 0.5f * bins;
    int bin = (int)floorf(position);
    if (bin >= 0 && bin + 1 < bins) {
      float fraction = position - bin;
      sum += (1.0f - fraction) * sinogram[view * bins + bin] + fraction * sinogram[view * bins + bin + 1];
    }
  }
  image[y * size + x] = sum * step;
}
