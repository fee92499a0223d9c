// Rows lie far into a buffer that was not sized, and keep their own bounds there.
// launch: --grid 1 --block 16
// expect: out-of-bounds
// says: index 16 of a row
__global__ void shift(float (*rows)[16]) {
    rows[100000][threadIdx.x + 1] = 1;  // <- out-of-bounds
}
