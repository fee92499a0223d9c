// The row has no guard. That its line also follows made-up indices is no excuse.
// launch: --global 64 --local 64 --arg y=zeros:60
// expect: out-of-bounds
kernel void k(global const int* starts, global const int* columns, global const float* x, global float* y) {
    int row = get_global_id(0);
    for (int j = starts[row]; j < starts[row + 1]; ++j)
        y[row] += x[columns[j]];  // <- out-of-bounds
}
