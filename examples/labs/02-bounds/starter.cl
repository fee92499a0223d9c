__kernel void mirror(__global const int* in, __global int* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    // TODO: take the pixel from the other end of the row, and keep within the image.
    out[y * width + x] = in[y * width + x];
}
