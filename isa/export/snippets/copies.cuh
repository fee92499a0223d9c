// cp.async needs sm_80, and cp.async.bulk sm_90.
template <int bytes, bool bypasses_l1> __device__ void copy_async(void* to, const void* from, int source_bytes) {
    const unsigned address = __cvta_generic_to_shared(to);
    if (bypasses_l1 && bytes == 16) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" :: "r"(address), "l"(from), "r"(source_bytes) : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" :: "r"(address), "l"(from), "n"(bytes), "r"(source_bytes) : "memory");
    }
}
__device__ inline void bulk_copy(void* to, const void* from, int bytes, void* mbarrier) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from), "r"(bytes),
                    "r"((unsigned)__cvta_generic_to_shared(mbarrier)) : "memory");
}
__device__ inline void bulk_copy(void* to, const void* from, int bytes) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                 :: "l"(to), "r"((unsigned)__cvta_generic_to_shared(from)), "r"(bytes) : "memory");
}
__device__ inline void prefetch(const void* from, long long bytes) {
    for (long long done = 0; done < bytes; done += 128) asm volatile("prefetch.global.L2 [%0];" :: "l"((const char*)from + done));
}
