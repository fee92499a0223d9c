// One AdamW step for 3M weights.
// One weight for each thread, updated in memory, with the corrections from powf.
// launch: --kernel adam_plain --grid 5860 --block 512 --arg weights=fill:3000000:0.5,-1,2,0.25 --arg gradients=fill:3000000:0.1,-0.2,0.05,0.3 --arg first=fill:3000000:0.01 --arg second=fill:3000000:0.02 --arg n=3000000 --arg rate=0.001 --arg beta1=0.9 --arg beta2=0.999 --arg step=10

extern "C" __global__ void adam_plain(
    float* weights, const float* gradients, float* first, float* second, int n, float rate, float beta1, float beta2,
    int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  first[i] = beta1 * first[i] + (1.0f - beta1) * gradients[i];
  second[i] = beta2 * second[i] + (1.0f - beta2) * gradients[i] * gradients[i];
  float mean = first[i] / (1.0f - powf(beta1, step));
  float variance = second[i] / (1.0f - powf(beta2, step));
  weights[i] -= rate * (mean / (sqrtf(variance) + 1e-8f) + 0.01f * weights[i]);
}
