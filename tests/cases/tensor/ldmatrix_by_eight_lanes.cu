// Only the lanes that give rows execute an aligned instruction.
// launch: --grid 1 --block 32 --arg out=zeros:32
// expect: barrier-divergence
__device__ unsigned shared(const void* p) { return __cvta_generic_to_shared(p); }

__global__ void load(unsigned* out) {
    __shared__ alignas(16) unsigned tile[32];
    tile[threadIdx.x] = threadIdx.x;
    __syncwarp();
    unsigned pair = 0;
    if (threadIdx.x < 8)
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(pair) : "r"(shared(tile + threadIdx.x * 4)));  // <- barrier-divergence
    out[threadIdx.x] = pair;
}
