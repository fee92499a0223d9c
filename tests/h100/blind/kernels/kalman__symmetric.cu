// Kalman fits of 196608 straight particle tracks through 16 layers of stereo strips.
// Only one triangle of the covariance and the terms that are not zero, with the hits stored by layer.
// launch: --kernel kalman_symmetric --grid 768 --block 256 --arg hits=random:3145728 --arg layers=fill:16:1,0.996,0.087,0.01,1.5,0.087,0.996,0.01 --arg states=zeros:196608 --arg chi2=zeros:196608 --arg tracks=196608 --arg depth=16 --arg scatter=0.0001

// A layer holds its distance from the one before, the cosine and sine of its strips, and the variance of a hit.
// The state is a position (x, y) and its slopes (u, v).
extern "C" __global__ void kalman_symmetric(
    const float* __restrict__ hits, const float4* __restrict__ layers, float4* __restrict__ states,
    float* __restrict__ chi2, int tracks, int depth, float scatter) {
  int track = blockIdx.x * blockDim.x + threadIdx.x;
  if (track >= tracks) return;
  float x = 0, y = 0, u = 0, v = 0, total = 0;
  float xx = 10, xy = 0, xu = 0, xv = 0, yy = 10, yu = 0, yv = 0, uu = 1, uv = 0, vv = 1;
#pragma unroll 4
  for (int l = 0; l < depth; l++) {
    float4 layer = layers[l];
    float dz = layer.x, c = layer.y, s = layer.z;
    x += dz * u, y += dz * v;
    xx += dz * (2.0f * xu + dz * uu);
    yy += dz * (2.0f * yv + dz * vv);
    xy += dz * (xv + yu + dz * uv);
    xu += dz * uu, xv += dz * uv, yu += dz * uv, yv += dz * vv;
    uu += scatter, vv += scatter;

    float hx = c * xx + s * xy, hy = c * xy + s * yy, hu = c * xu + s * yu, hv = c * xv + s * yv;
    float weight = __fdividef(1.0f, layer.w + c * hx + s * hy);
    float residual = hits[l * tracks + track] - c * x - s * y;
    float kx = hx * weight, ky = hy * weight, ku = hu * weight, kv = hv * weight;
    x += kx * residual, y += ky * residual, u += ku * residual, v += kv * residual;
    xx -= kx * hx, xy -= kx * hy, xu -= kx * hu, xv -= kx * hv;
    yy -= ky * hy, yu -= ky * hu, yv -= ky * hv;
    uu -= ku * hu, uv -= ku * hv, vv -= kv * hv;
    total += residual * residual * weight;
  }
  states[track] = make_float4(x, y, u, v);
  chi2[track] = total;
}
