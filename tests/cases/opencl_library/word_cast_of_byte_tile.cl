// Pixels of three bytes are read as words, through a cast of the tile's own element.
// launch: --global 8 --local 8 --arg in=iota:64 --arg out=zeros:8
// expect: misaligned-access
kernel void unpack(global const uchar* in, global uint* out) {
    local uchar tile[64];
    const int i = get_local_id(0);
    vstore8(vload8(i, in), i, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = *(local uint*)&tile[3 * i];  // <- misaligned-access
}
