// Only a sampler says what lies outside an image.
// launch: --global 16 --local 16 --arg line=image:16:r:float:iota --arg out=zeros:16
// expect: out-of-bounds
// says: reads line at (-1)
kernel void slope(read_only image1d_t line, global float* out) {
    int x = get_global_id(0);
    out[x] = read_imagef(line, x).x - read_imagef(line, x - 1).x;  // <- out-of-bounds
}
