// The launch is rounded up, and a row's spare work-items would land in the next row.
// launch: --global 32,4 --local 16,4 --arg picture=image:30x4:rgba:unsigned_int8
// expect: out-of-bounds
// says: writes picture at (30,0), but its size is 30x4
kernel void paint(write_only image2d_t picture) {
    write_imageui(picture, (int2)(get_global_id(0), get_global_id(1)), (uint4)(1));  // <- out-of-bounds
}
