constexpr int side = 16;
constexpr int teams = 4;

__global__ void running_sums(const int* in, int* out, int tiles) {
    const int column = threadIdx.x;
    // TODO: 16 work-items do four tiles in turn, while 48 look on.
    if (column < side) {
        for (int team = 0; team < teams; ++team) {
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
    }
}
