enum { side = 16 };
enum { teams = 4 };

__kernel void running_sums(__global const int* in, __global int* out, int tiles) {
    const int team = get_local_id(0) / side;
    const int column = get_local_id(0) % side;
    const int tile = get_group_id(0) * teams + team;
    if (tile < tiles) {
        int sum = 0;
        for (int row = 0; row < side; ++row) {
            const int i = (tile * side + row) * side + column;
            sum += in[i];
            out[i] = sum;
        }
    }
}
