#define BINS 64

__kernel void histogram(__global const uchar* in, __global int* counts, int n) {
    // TODO: two work-items can add to one count at the same time.
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        counts[in[i]] += 1;
    }
}
