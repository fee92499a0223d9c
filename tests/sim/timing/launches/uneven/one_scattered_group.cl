// All groups take the same steps, but one spreads its lanes over many lines.
// launch: --global 1048576 --local 256 --arg table=zeros:1048576 --arg out=zeros:1048576 --arg passes=12
kernel void k(global const int* table, global int* out, int passes) {
    int stride = get_group_id(0) == 4001 ? 32 : 0;
    int x = 0;
    for (int k = 0; k < passes; ++k) x += table[(get_local_id(0) * stride + k * 8192 * stride / 32 + x) & 1048575];
    out[get_global_id(0)] = x;
}
