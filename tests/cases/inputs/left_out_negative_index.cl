// No size takes in an index of -1.
// launch: --global 64 --local 64
// expect: out-of-bounds
// says: in=zeros:N@K
kernel void differences(global const int* in, global int* out) {
    int i = get_global_id(0);
    out[i] = in[i] - in[i - 1];  // <- out-of-bounds
}
