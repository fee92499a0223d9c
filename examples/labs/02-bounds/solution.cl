__kernel void mirror(__global const int* in, __global int* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x < width && y < height) {
        out[y * width + x] = in[y * width + width - 1 - x];
    }
}
