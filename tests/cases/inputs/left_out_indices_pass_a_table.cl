// Only made-up indices lead past the table.
// launch: --global 64 --local 64 --arg table=iota:16
// expect: clean
// warns: out-of-bounds
kernel void gather(global const int* indices, global const float* table, global float* out) {
    out[get_global_id(0)] = table[indices[get_global_id(0)]];
}
