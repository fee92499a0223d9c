// The parts of the C library that nvcc declares implicitly, for the host and for kernels.
#pragma once

#include <stagesim/base.h>

// Asks libstdc++ for the C headers alone: its own <math.h> takes longer to parse than all of these headers.
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS
#include <stdlib.h>
// Avoids five more declarations of every function, for types that nobody uses in CUDA.
#undef __HAVE_FLOAT32
#undef __HAVE_FLOAT32X
#undef __HAVE_FLOAT64
#undef __HAVE_FLOAT64X
#undef __HAVE_FLOAT128
#include <math.h>
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS

#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

extern "C" {
// The importer translates calls of these two functions itself.
__device__ int printf(const char*, ...);
__device__ void __assert_fail(const char*, const char*, unsigned, const char*) noexcept
    __attribute__((noreturn));

// Declared for <new>. They have no body, so a kernel that calls one is refused.
__device__ void* malloc(size_t) noexcept;
__device__ void free(void*) noexcept;
}

__ON_DEVICE void* memcpy(void* _to, const void* _from, size_t _bytes) {
    return __builtin_memcpy(_to, _from, _bytes);
}

__ON_DEVICE void* memset(void* _to, int _byte, size_t _bytes) {
    return __builtin_memset(_to, _byte, _bytes);
}

__ON_DEVICE long long clock64() {
    long long _cycles;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(_cycles));
    return _cycles;
}

__ON_DEVICE clock_t clock() {
    return static_cast<int>(clock64());
}

__ON_DEVICE void __trap() {
    __stagesim::__instruction("trap text=", "__trap()");
}

namespace std {
using ::size_t, ::ptrdiff_t, ::printf, ::memcpy, ::memset, ::malloc, ::free, ::exit;
}
