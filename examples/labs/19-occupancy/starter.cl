#define ITEMS 32
#define ROWS 48
#define WINDOW 5
#define COLUMNS (ITEMS + WINDOW - 1)

__kernel void ridges(__global const int* in, __global int* out, int width) {
    // TODO: fill all the places of a compute unit.
    __local int tile[ROWS][COLUMNS];
    const int item = get_local_id(0);
    const int left = get_group_id(0) * ITEMS;

    int sum = 0;
    for (int row = 0; row < ROWS; ++row) {
        for (int cell = item; cell < COLUMNS; cell += ITEMS) {
            tile[row][cell] = in[row * width + min(left + cell, width - 1)];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < ROWS; ++row) {
        int largest = tile[row][item];
        for (int step = 1; step < WINDOW; ++step) {
            largest = max(largest, tile[row][item + step]);
        }
        sum += largest;
    }
    if (left + item < width) {
        out[left + item] = sum;
    }
}
