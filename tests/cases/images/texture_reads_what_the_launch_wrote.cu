// The texture cache misses a write of the same launch, even behind a barrier.
// launch: --grid 1 --block 8 --arg cells=zeros:8 --arg texture=image:8:r:float:@cells --arg out=zeros:8
// expect: data-race
__global__ void reverse(float* cells, cudaTextureObject_t texture, float* out) {
    cells[threadIdx.x] = threadIdx.x;  // <- data-race
    __syncthreads();
    out[threadIdx.x] = tex1Dfetch<float>(texture, 7 - threadIdx.x);  // <- data-race
}
