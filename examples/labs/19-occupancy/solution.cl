#define ITEMS 128
#define ROWS 48
#define BATCH 8
#define WINDOW 5
#define COLUMNS (ITEMS + WINDOW - 1)

__kernel void ridges(__global const int* in, __global int* out, int width) {
    __local int tile[BATCH][COLUMNS];
    const int item = get_local_id(0);
    const int left = get_group_id(0) * ITEMS;

    int sum = 0;
    for (int first = 0; first < ROWS; first += BATCH) {
        for (int row = 0; row < BATCH; ++row) {
            for (int cell = item; cell < COLUMNS; cell += ITEMS) {
                tile[row][cell] = in[(first + row) * width + min(left + cell, width - 1)];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int row = 0; row < BATCH; ++row) {
            int largest = tile[row][item];
            for (int step = 1; step < WINDOW; ++step) {
                largest = max(largest, tile[row][item + step]);
            }
            sum += largest;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (left + item < width) {
        out[left + item] = sum;
    }
}
