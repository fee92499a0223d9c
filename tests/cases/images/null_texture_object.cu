// No texture object was made.
// launch: --grid 1 --block 8 --arg texture=0 --arg out=zeros:8
// expect: out-of-bounds
__global__ void fetch(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 0);  // <- out-of-bounds
}
