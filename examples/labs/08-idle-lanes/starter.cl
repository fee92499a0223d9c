enum { side = 16 };
enum { teams = 4 };

__kernel void running_sums(__global const int* in, __global int* out, int tiles) {
    const int column = get_local_id(0);
    // TODO: 16 work-items do four tiles in turn, while 48 look on.
    if (column < side) {
        for (int team = 0; team < teams; ++team) {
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
    }
}
