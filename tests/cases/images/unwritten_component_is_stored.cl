// The image also stores green, which nothing wrote.
// launch: --global 8 --local 8 --arg line=image:8:rg:unorm_int8
// expect: uninitialized-read
kernel void paint(write_only image1d_t line) {
    float4 color;
    color.x = get_global_id(0);
    write_imagef(line, get_global_id(0), color);  // <- uninitialized-read
}
