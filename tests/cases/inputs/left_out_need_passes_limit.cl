// The kernel may be right, but its buffer would pass the limit.
// launch: --global 64 --local 64 --max-buffer-bytes 8M
// expect: refused
// says: --max-buffer-bytes
kernel void spread(global int* out) {
    out[get_global_id(0) * 100000] = 1;
}
