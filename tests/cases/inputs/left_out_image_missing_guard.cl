// Only x is guarded, so the kernel needs a little more than width * height.
// launch: --global 112,112 --local 16,16 --arg width=100 --arg height=100
// expect: clean
// warns: size-mismatch
kernel void clear(global float* image, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width) image[y * width + x] = 0;
}
