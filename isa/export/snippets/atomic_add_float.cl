#define ATOMIC_ADD_FLOAT(space) \
    static float atomic_add_##space##_float(volatile __##space float* sum, float value) { \
        volatile __##space int* bits = (volatile __##space int*)sum; \
        for (int old = 0;;) { \
            int seen = atomic_cmpxchg(bits, old, as_int(as_float(old) + value)); \
            if (seen == old) return as_float(old); \
            old = seen; \
        } \
    }
ATOMIC_ADD_FLOAT(global)
ATOMIC_ADD_FLOAT(local)
