// CUDA's keywords, and the one function on which the rest of these headers is built.
#pragma once

#include <stddef.h>

#define __STAGESIM__ 1
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
// Without this guard of the toolkit's, Thrust undefines __host__ and __device__.
#define __HOST_DEFINES_H__

// What nvcc defines beside __CUDA_ARCH__ and, for sm_90a, __CUDA_ARCH_FEAT_SM90_ALL. The importer gives those.
#ifdef __CUDA_ARCH__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif
#define __CUDA_ARCH_HAS_FEATURE__(_feature) __CUDA_ARCH_FEAT_##_feature
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define __CUDA_ARCH_SPECIFIC__ 900
#define __CUDA_ARCH_FAMILY_SPECIFIC__ 900
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#ifdef __STAGESIM_PROGRAM__
// The tag becomes part of the symbol, by which the runtime knows to share the variable with the host.
#define __managed__ __device__ __attribute__((abi_tag("stagesim_managed")))
#else
#define __managed__ __device__
#endif
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(_bytes) __attribute__((aligned(_bytes)))
#define __builtin_align__(_bytes) __align__(_bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(_count) __attribute__((annotate("__maxnreg__", int(_count))))
#define __grid_constant__ __attribute__((annotate("__grid_constant__")))
// The ones stand for the dimensions that are left out.
#define __cluster_dims__(...) __attribute__((annotate("__cluster_dims__" __VA_OPT__(, __VA_ARGS__), 1, 1, 1)))

// Clang takes the keyword only before all other specifiers, but people write `__shared__ alignas(16) int
// tile[8]`.
#define alignas(...) __attribute__((aligned(::__stagesim::__alignment<__VA_ARGS__>())))

#define __ON_DEVICE __device__ inline
#define __ANYWHERE __host__ __device__ inline
/// For a function that CUDA declares only for later cards. As a template it gives way to the one that a file
/// defines for the others.
#define __ON_LATER_DEVICES template <class = void> __device__ inline

namespace __stagesim {

/// Becomes one instruction of stagesim's ISA. The description is an opcode's name and then its attributes:
///
///     x y z   rn rz ru rd   approximate   paired   bypasses_l1   read_only   a space   an operation
///     order=  scope=  alignment=  element_bytes=  text=  operation=
///
/// Each attribute that ends in = takes one of the first arguments. The remaining ones are the operands.
template <class _Result = void, class... _Arguments>
__device__ _Result __instruction(const char* _description, _Arguments...);

/// Makes the importer refuse a kernel that can reach this call. Other kernels of the file are unaffected.
template <class _Result = void>
__ON_DEVICE _Result __unsupported(const char* _feature) {
    return __instruction<_Result>("unsupported", _feature);
}

/// Compute capabilities, times ten.
enum { __ampere = 80, __hopper = 90 };

/// Makes a device of a lower compute capability refuse a kernel that can reach this call.
__ON_DEVICE void __needs(int _compute_capability, const char* _function) {
    __instruction("needs", _function, _compute_capability);
}

template <class _Type>
constexpr size_t __alignment() {
    return alignof(_Type);
}
template <size_t _bytes>
constexpr size_t __alignment() {
    return _bytes == 0 ? 1 : _bytes;
}

/// The values of `std::memory_order`, and of `cuda::thread_scope`.
enum { __relaxed, __consume, __acquire, __release, __acq_rel, __seq_cst };
enum { __system_scope, __device_scope, __block_scope, __thread_scope, __cluster_scope };

inline constexpr unsigned __all_fences = 3;
inline constexpr unsigned __warp_size = 32;
inline constexpr unsigned __whole_warp = 0xffffffff;

template <bool _holds, class _Type = void>
struct __enable {};
template <class _Type>
struct __enable<true, _Type> {
    using type = _Type;
};
template <bool _holds, class _Type = void>
using __only_if = typename __enable<_holds, _Type>::type;

/// Keeps a parameter out of template argument deduction.
template <class _Type>
using __exactly = typename __enable<sizeof(_Type) != 0, _Type>::type;

/// The ISA's name for an operation on a type.
template <class _Type>
inline constexpr const char* __sum_of = __is_floating_point(_Type) ? "fadd" : "add";
template <class _Type>
inline constexpr const char* __minimum_of = __is_floating_point(_Type) ? "fmin"
                                            : __is_signed(_Type)       ? "min.s"
                                                                       : "min.u";
template <class _Type>
inline constexpr const char* __maximum_of = __is_floating_point(_Type) ? "fmax"
                                            : __is_signed(_Type)       ? "max.s"
                                                                       : "max.u";

template <class _To, class _From>
__ON_DEVICE _To __same_bits(_From _value) {
    if constexpr (__is_same(_To, _From)) {
        return _value;
    } else if constexpr (__is_floating_point(_To) != __is_floating_point(_From) && __is_scalar(_To) &&
                         __is_scalar(_From)) {
        return __instruction<_To>("bitcast", _value);
    } else {
        return __builtin_bit_cast(_To, _value);
    }
}

} // namespace __stagesim
