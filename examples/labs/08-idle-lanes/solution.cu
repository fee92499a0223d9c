constexpr int side = 16;
constexpr int teams = 4;

__global__ void running_sums(const int* in, int* out, int tiles) {
    const int team = threadIdx.x / side;
    const int column = threadIdx.x % side;
    const int tile = blockIdx.x * teams + team;
    if (tile < tiles) {
        int sum = 0;
        for (int row = 0; row < side; ++row) {
            const int i = (tile * side + row) * side + column;
            sum += in[i];
            out[i] = sum;
        }
    }
}
