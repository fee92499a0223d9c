// Two work-items write each texel of the smaller image.
// launch: --global 16,4 --local 16,4 --arg small=image:8x4:rgba:unorm_int8
// expect: data-race
// says: small at (0,0)
kernel void shrink(write_only image2d_t small) {
    int2 at = (int2)(get_global_id(0) / 2, get_global_id(1));
    write_imagef(small, at, (float4)(get_global_id(0) / 16.0f));  // <- data-race
}
