// How the host's API is declared. The headers of this folder serve CUDA files, plain C and C++ files, and
// the runtime that defines the functions. Parameters have no names, to be safe from a user's macros.
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdlib.h>

#ifdef __CUDA__
#include <stagesim/base.h>
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(_bytes) __attribute__((aligned(_bytes)))
#define __builtin_align__(_bytes) __align__(_bytes)
#define __launch_bounds__(...)
#define __ANYWHERE inline
#endif

#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12040
#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define __C_LINKAGE extern "C"
#define __DEFAULT(_value) = _value
#define __INLINE inline
#else
#define __C_LINKAGE extern
#define __DEFAULT(_value)
#define __INLINE static inline
#endif

/// A function of the runtime. Device code may name it too, which refuses only the kernels that reach it.
#define __RUNTIME __C_LINKAGE __attribute__((visibility("default"))) __host__ __device__

/// An overload or a shorthand. It leaves no frame, so that a finding names the line of its caller.
#define __WRAPPER __INLINE __attribute__((always_inline, artificial)) __host__ __device__

/// Ends the run, with a message that names the function.
__RUNTIME __attribute__((noreturn)) void __stagesim_refuse(const char*);

/// Declares a function that takes any arguments, and is refused when it is reached.
#ifdef __cplusplus
#define __REFUSED_FUNCTION(_Result, _name)                                                                   \
    template <class... _Arguments>                                                                           \
    __WRAPPER _Result _name(const _Arguments&...) {                                                          \
        __stagesim_refuse(#_name);                                                                           \
    }
#else
#define __REFUSED_FUNCTION(_Result, _name)                                                                   \
    __WRAPPER __attribute__((overloadable)) _Result _name(...) {                                             \
        __stagesim_refuse(#_name);                                                                           \
    }
#endif

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;
