enum { share = 8 };

__kernel void triple(__global const int* in, __global int* out, int n) {
    const int item = get_global_id(0);
    for (int k = 0; k < share; ++k) {
        const int i = k * get_global_size(0) + item;
        if (i < n) {
            out[i] = 3 * in[i];
        }
    }
}
