// Made-up bounds of a loop lead past the values, and a made-up count past the tile.
// launch: --global 64 --local 64 --arg values=iota:8 --arg out=zeros:64
// expect: clean
// warns: out-of-bounds
kernel void row_sums(global const int* starts, global const float* values, global float* out) {
    int row = get_global_id(0);
    float recent[4] = {0, 0, 0, 0};
    for (int k = 0; k < starts[row + 1]; ++k) recent[k] = 1;
    float sum = recent[0];
    for (int j = starts[row]; j < starts[row + 1]; ++j) sum += values[j];
    out[row] = sum;
}
