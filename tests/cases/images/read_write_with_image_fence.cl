// The image fence orders the reads before the writes.
// launch: --std CL2.0 --global 64 --local 64 --arg line=image:64:r:signed_int16:iota
// expect: clean
// output: line crc32=fa7c8216
kernel void mirror(read_write image1d_t line) {
    int x = get_local_id(0);
    int4 other = read_imagei(line, 63 - x);
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    write_imagei(line, x, other);
}
