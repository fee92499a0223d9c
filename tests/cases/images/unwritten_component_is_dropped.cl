// The image stores red alone, so the other components do not matter.
// launch: --global 8 --local 8 --arg line=image:8:r:half_float
// expect: clean
kernel void paint(write_only image1d_t line) {
    float4 color;
    color.x = get_global_id(0);
    write_imagef(line, get_global_id(0), color);
}
