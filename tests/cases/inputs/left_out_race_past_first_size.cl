// The race lies beyond the size with which a buffer starts.
// launch: --global 64 --local 64
// expect: data-race
kernel void far(global int* out) {
    out[3000000 + get_global_id(0) / 2] = 1;  // <- data-race
}
