enum { share = 8 };

__kernel void triple(__global const int* in, __global int* out, int n) {
    const int item = get_global_id(0);
    for (int k = 0; k < share; ++k) {
        // TODO: neighbouring work-items are 8 elements apart.
        const int i = item * share + k;
        if (i < n) {
            out[i] = 3 * in[i];
        }
    }
}
