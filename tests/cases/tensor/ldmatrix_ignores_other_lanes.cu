// Only lanes 0 to 7 give the rows of one matrix, so the others may point anywhere.
// launch: --grid 1 --block 32 --arg out=zeros:32
// expect: clean
// output: out crc32=c4edd0b0
__device__ unsigned shared(const void* p) { return __cvta_generic_to_shared(p); }

__global__ void load(unsigned* out) {
    __shared__ alignas(16) unsigned tile[32];
    tile[threadIdx.x] = threadIdx.x;
    __syncwarp();
    unsigned pair = 0;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(pair) : "r"(shared(tile + threadIdx.x * 4)));
    out[threadIdx.x] = pair;
}
