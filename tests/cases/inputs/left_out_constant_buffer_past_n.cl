// launch: --global 1024 --local 64 --arg n=1000 --arg out=zeros:1024
// expect: clean
// warns: size-mismatch
// says: no errors if table holds 1,024 elements
kernel void k(constant float* table, global float* out, int n) {
    out[get_global_id(0)] = table[get_global_id(0)];
}
