// The sums start from whatever the buffer held.
// launch: --global 64 --local 64 --arg in=iota:64 --arg sums=noinit:64
// expect: uninitialized-read
kernel void accumulate(global const int* in, global int* sums) {
    sums[get_global_id(0)] += in[get_global_id(0)];  // <- uninitialized-read
}
