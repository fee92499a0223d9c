// The eight largest of each of 4096 rows of 1024 scores, with a block for each row.
// Eight tree reductions in shared memory, each of which strikes out its winner.
// launch: --kernel topk_argmax --grid 4096 --block 128 --arg scores=random:4194304 --arg out=zeros:32768 --arg width=1024 --arg k=8

extern "C" __global__ void topk_argmax(const float* __restrict__ scores, float* __restrict__ out, int width, int k) {
  __shared__ float row[1024], value[128];
  __shared__ int place[128];
  int t = threadIdx.x;
  for (int column = t; column < width; column += 128) row[column] = scores[blockIdx.x * width + column];
  for (int i = 0; i < k; i++) {
    __syncthreads();
    float best = -1.0f;
    int where = t;
    for (int column = t; column < width; column += 128) {
      if (row[column] > best) {
        best = row[column];
        where = column;
      }
    }
    value[t] = best;
    place[t] = where;
    __syncthreads();
    for (int half = 64; half > 0; half >>= 1) {
      if (t < half && value[t + half] > value[t]) {
        value[t] = value[t + half];
        place[t] = place[t + half];
      }
      __syncthreads();
    }
    if (t == 0) {
      out[blockIdx.x * k + i] = value[0];
      row[place[0]] = -1.0f;
    }
  }
}
