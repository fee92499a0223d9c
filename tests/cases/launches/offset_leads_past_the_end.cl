// The ids start at the offset, and the buffer does not.
// launch: --global 64 --local 32 --offset 16 --arg out=zeros:64
// expect: out-of-bounds
// says: out[64]
kernel void fill(global int* out) {
    out[get_global_id(0)] = 1;  // <- out-of-bounds
}
