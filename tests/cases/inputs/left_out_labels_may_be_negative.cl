// The labels serve as indices, but the kernel itself expects negative ones.
// launch: --global 64 --local 64
// expect: data-race
kernel void k(global const int* labels, global const float* values, global float* out, global int* skipped) {
    int i = get_global_id(0);
    if (labels[i] < 0) skipped[0]++;  // <- data-race
    else out[i] = values[labels[i]];
}
