// A __constant__ array is made up as a buffer is. Equal offsets race.
// launch: --grid 1 --block 32
// expect: data-race
// says: offsets
__constant__ int offsets[32];
__global__ void scatter(int* out) {
    out[offsets[threadIdx.x]] = threadIdx.x;  // <- data-race
}
