// Unlike ?:, select is a function, so its arguments are all read.
// launch: --global 64 --local 64 --arg in=iota:64 --arg out=zeros:64
// expect: out-of-bounds
kernel void shift(global const int* in, global int* out) {
    const int i = get_global_id(0);
    out[i] = select(0, in[i - 1], i > 0);  // <- out-of-bounds
}
