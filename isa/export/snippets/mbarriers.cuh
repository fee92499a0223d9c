// PTX's mbarrier, for sm_90. Arrivals release, and tests acquire.
#define SHARED_ADDRESS(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))
__device__ inline void mbarrier_init(void* m, int count) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" :: SHARED_ADDRESS(m), "r"(count) : "memory");
}
__device__ inline void mbarrier_invalidate(void* m) { asm volatile("mbarrier.inval.shared.b64 [%0];" :: SHARED_ADDRESS(m) : "memory"); }
__device__ inline void mbarrier_expect(void* m, int bytes) {
    asm volatile("mbarrier.expect_tx.relaxed.cta.shared.b64 [%0], %1;" :: SHARED_ADDRESS(m), "r"(bytes) : "memory");
}
__device__ inline void mbarrier_complete(void* m, int bytes) {
    asm volatile("mbarrier.complete_tx.relaxed.cta.shared.b64 [%0], %1;" :: SHARED_ADDRESS(m), "r"(bytes) : "memory");
}
__device__ inline long long mbarrier_arrive(void* m, int count, int bytes = 0) {
    long long token;
    if (bytes != 0) mbarrier_expect(m, bytes);
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1], %2;" : "=l"(token) : SHARED_ADDRESS(m), "r"(count) : "memory");
    return token;
}
__device__ inline long long mbarrier_arrive_drop(void* m, int count, int bytes = 0) {
    long long token;
    if (bytes != 0) mbarrier_expect(m, bytes);
    asm volatile("mbarrier.arrive_drop.shared.b64 %0, [%1], %2;" : "=l"(token) : SHARED_ADDRESS(m), "r"(count) : "memory");
    return token;
}
__device__ inline void mbarrier_track_copies(void* m, bool adds_arrival) {
    if (adds_arrival) asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" :: SHARED_ADDRESS(m) : "memory");
    else asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" :: SHARED_ADDRESS(m) : "memory");
}
__device__ inline bool mbarrier_test(void* m, long long token) {
    int done;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : SHARED_ADDRESS(m), "l"(token) : "memory");
    return done;
}
__device__ inline bool mbarrier_test_parity(void* m, int parity) {
    int done;
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : SHARED_ADDRESS(m), "r"(parity) : "memory");
    return done;
}
