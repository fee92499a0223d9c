// The write overruns whatever the indices are.
// launch: --global 64 --local 64 --arg table=iota:16 --arg out=zeros:64
// expect: out-of-bounds
// says: out[64]
kernel void gather(global const int* indices, global const float* table, global float* out) {
    out[get_global_id(0) + 1] = table[indices[get_global_id(0)]];  // <- out-of-bounds
}
