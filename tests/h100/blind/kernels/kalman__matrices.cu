// Kalman fits of 196608 straight particle tracks through 16 layers of stereo strips.
// Full 4x4 matrix products, with the hits of a track side by side.
// launch: --kernel kalman_matrices --grid 1536 --block 128 --arg hits=random:3145728 --arg layers=fill:16:1,0.996,0.087,0.01,1.5,0.087,0.996,0.01 --arg states=zeros:196608 --arg chi2=zeros:196608 --arg tracks=196608 --arg depth=16 --arg scatter=0.0001

// A layer holds its distance from the one before, the cosine and sine of its strips, and the variance of a hit.
extern "C" __global__ void kalman_matrices(
    const float* __restrict__ hits, const float4* __restrict__ layers, float4* __restrict__ states,
    float* __restrict__ chi2, int tracks, int depth, float scatter) {
  int track = blockIdx.x * blockDim.x + threadIdx.x;
  if (track >= tracks) return;
  float x[4] = {}, p[4][4] = {{10, 0, 0, 0}, {0, 10, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}, total = 0.0f;
  for (int l = 0; l < depth; l++) {
    float4 layer = layers[l];
    float f[4][4] = {{1, 0, layer.x, 0}, {0, 1, 0, layer.x}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    float h[4] = {layer.y, layer.z, 0, 0}, moved[4] = {}, fp[4][4] = {};
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) {
        moved[i] += f[i][j] * x[j];
        for (int k = 0; k < 4; k++) fp[i][j] += f[i][k] * p[k][j];
      }
    for (int i = 0; i < 4; i++)
      for (int j = 0; j < 4; j++) {
        p[i][j] = i == j && i >= 2 ? scatter : 0.0f;
        for (int k = 0; k < 4; k++) p[i][j] += fp[i][k] * f[j][k];
      }
    float ph[4] = {}, variance = layer.w, residual = hits[track * depth + l];
    for (int i = 0; i < 4; i++) {
      for (int j = 0; j < 4; j++) ph[i] += p[i][j] * h[j];
      variance += h[i] * ph[i];
      residual -= h[i] * moved[i];
    }
    for (int i = 0; i < 4; i++) {
      float gain = ph[i] / variance;
      x[i] = moved[i] + gain * residual;
      for (int j = 0; j < 4; j++) p[i][j] -= gain * ph[j];
    }
    total += residual * residual / variance;
  }
  states[track] = make_float4(x[0], x[1], x[2], x[3]);
  chi2[track] = total;
}
