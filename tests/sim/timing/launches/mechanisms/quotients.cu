// launch: --grid 132 --block 1024 --arg out=zeros:135168 --arg rounds=16
__global__ void quotients(const float* in, float* out, int rounds) {
    float sum = 0;
    for (int round = 1; round <= rounds; ++round) sum += in[threadIdx.x] / round;
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
