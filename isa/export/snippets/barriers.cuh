// Named barriers. 0 items means the whole block.
__device__ inline int barrier_items(int items) { return items != 0 ? items : (blockDim.x * blockDim.y * blockDim.z + 31) / 32 * 32; }
__device__ inline void named_barrier_sync(int name, int items) {
    asm volatile("barrier.sync %0, %1;" :: "r"(name), "r"(barrier_items(items)) : "memory");
}
__device__ inline int named_barrier_sync(int name, int items, bool counts) {
    int count;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; barrier.red.popc.u32 %0, %1, %2, p; }"
                 : "=r"(count) : "r"(name), "r"(barrier_items(items)), "r"((int)counts) : "memory");
    return count;
}
__device__ inline void named_barrier_arrive(int name, int items) {
    asm volatile("barrier.arrive %0, %1;" :: "r"(name), "r"(barrier_items(items)) : "memory");
}
