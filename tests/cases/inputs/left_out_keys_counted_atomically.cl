// The histogram with atomics is clean whatever the pixels are.
// launch: --global 256 --local 64 --werror
// expect: clean
kernel void hist(global const uchar* pixels, global int* bins) {
    atomic_inc(&bins[pixels[get_global_id(0)]]);
}
