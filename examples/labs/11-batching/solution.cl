enum { items = 64 };
enum { rows = 8 };

__kernel void fold(__global const int* in, __global int* out, int n) {
    __local int tile[rows][items];
    const int item = get_local_id(0);
    const int first = get_group_id(0) * rows * items + item;

    int values[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) {
        const int i = first + row * items;
        values[row] = in[min(i, n - 1)];
    }
#pragma unroll
    for (int row = 0; row < rows; ++row) {
        tile[row][item] = values[row];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int sum = 0;
    for (int row = 0; row < rows; ++row) {
        sum += max(tile[row][item], tile[row][items - 1 - item]);
    }
    out[get_global_id(0)] = sum;
}
