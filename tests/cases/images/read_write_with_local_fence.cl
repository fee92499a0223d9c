// A local fence does not order an image.
// launch: --std CL2.0 --global 64 --local 64 --arg line=image:64:r:signed_int16:iota
// expect: data-race
kernel void mirror(read_write image1d_t line) {
    int x = get_local_id(0);
    int4 other = read_imagei(line, 63 - x);  // <- data-race
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    write_imagei(line, x, other);  // <- data-race
}
