// Some contents end the loop early, but its bound is still one too high.
// launch: --global 64 --local 64 --arg out=zeros:64
// expect: out-of-bounds
kernel void prefix(global const int* in, global int* out) {
    int kept[8];
    for (int k = 0; k <= 8; ++k) {
        if (in[k] == 0) break;
        kept[k] = k;  // <- out-of-bounds
    }
    out[get_global_id(0)] = 1;
}
