// A tiled transpose for any width and height.
__kernel void transpose(__global const float* in, __global float* out, int width, int height) {
    __local float tile[16][17];
    int lx = get_local_id(0), ly = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
    if (left + lx < width && top + ly < height) tile[ly][lx] = in[(top + ly) * width + left + lx];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + lx < height && left + ly < width) out[(left + ly) * height + top + lx] = tile[lx][ly];
}
