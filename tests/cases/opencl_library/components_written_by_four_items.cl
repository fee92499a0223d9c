// Four items share each vector, and each touches only the components that it names.
// launch: --global 64 --local 64 --arg out=zeros:16
// expect: clean
// output: out crc32=f3594907
kernel void interleave(global int4* out) {
    local int4 tile[16];
    const int i = get_local_id(0), row = i / 4, part = i % 4;
    switch (part) {
    case 0: tile[row].x = i; break;
    case 1: tile[row].s1 = i; break;
    case 2: tile[row].hi.lo = i; break;
    default: tile[row].odd.y = i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (part == 0) tile[row].xz += (int2)(10, 20);
    if (part == 1) tile[row].y++;
    if (part == 2) tile[row].w *= 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (part == 1) out[row].even = tile[row].even;
    if (part == 3) out[row].odd = tile[row].odd;
}
