// A surface's x counts bytes, so these writes overlap and are misaligned.
// launch: --grid 1 --block 8,4 --arg surface=image:8x4:r:float
// expect: misaligned-access
// allow: data-race
__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(1.0f, surface, threadIdx.x, threadIdx.y);  // <- misaligned-access
}
