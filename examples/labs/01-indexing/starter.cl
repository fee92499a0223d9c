__kernel void add(__global const int* a, __global const int* b, __global int* out) {
    // TODO: every work-group takes the same elements. Give each work-item one of its own.
    const int i = get_local_id(0);
    out[i] = a[i] + b[i];
}
