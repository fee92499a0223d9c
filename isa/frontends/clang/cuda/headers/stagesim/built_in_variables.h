// threadIdx and the like. Their members are properties, so that reading one is one instruction.
#pragma once

#include <stagesim/vector_types.h>

#define __COMPONENT(_axis, _opcode)                                                                          \
    __declspec(property(get = __get_##_axis)) unsigned _axis;                                                \
    static __device__ unsigned __get_##_axis() {                                                             \
        return __stagesim::__instruction<unsigned>(#_opcode " " #_axis);                                     \
    }

#define __BUILT_IN_VARIABLE(_name, _opcode)                                                                  \
    struct __##_name##_type {                                                                                \
        __COMPONENT(x, _opcode)                                                                              \
        __COMPONENT(y, _opcode)                                                                              \
        __COMPONENT(z, _opcode)                                                                              \
        __device__ operator uint3() const {                                                                  \
            return {__get_x(), __get_y(), __get_z()};                                                        \
        }                                                                                                    \
        __device__ operator dim3() const {                                                                   \
            return {__get_x(), __get_y(), __get_z()};                                                        \
        }                                                                                                    \
    };                                                                                                       \
    __device__ constexpr __##_name##_type _name{};

__BUILT_IN_VARIABLE(threadIdx, local_id)
__BUILT_IN_VARIABLE(blockIdx, group_id)
__BUILT_IN_VARIABLE(blockDim, local_size)
__BUILT_IN_VARIABLE(gridDim, group_count)

#undef __BUILT_IN_VARIABLE
#undef __COMPONENT

__device__ constexpr int warpSize = __stagesim::__warp_size;
