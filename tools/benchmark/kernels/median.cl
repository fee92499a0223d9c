// Bytes and private arrays: the median of each 3x3 window of an image.
// large: --kernel median --global 2048,2048 --local 16,16 --arg in=iota:4202500 --arg out=zeros:4194304 --arg width=2048
__kernel void median(__global const uchar* in, __global uchar* out, int width) {
    __local uchar tile[18][18];
    int lx = get_local_id(0), ly = get_local_id(1);
    for (int i = ly * 16 + lx; i < 18 * 18; i += 256)
        tile[i / 18][i % 18] = in[(get_group_id(1) * 16 + i / 18) * (width + 2) + get_group_id(0) * 16 + i % 18] * 37;
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar window[9];
    for (int k = 0; k < 9; ++k) {
        uchar value = tile[ly + k / 3][lx + k % 3];
        int place = k;
        for (; place > 0 && window[place - 1] > value; --place) window[place] = window[place - 1];
        window[place] = value;
    }
    out[get_global_id(1) * width + get_global_id(0)] = window[4];
}
