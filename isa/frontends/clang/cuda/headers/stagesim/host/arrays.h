// CUDA arrays, and the texture and surface objects that kernels reach memory through.
#pragma once

#include <stagesim/host/memory.h>
#include <stagesim/vector_types.h>

#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4
#define cudaArrayTextureGather 8

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone
};
enum cudaResourceType {
    cudaResourceTypeArray, cudaResourceTypeMipmappedArray, cudaResourceTypeLinear, cudaResourceTypePitch2D
};
enum cudaTextureAddressMode {
    cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };

typedef struct cudaArray cudaArray, *cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef struct cudaResourceViewDesc cudaResourceViewDesc;
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

/// The bits of each channel, and their kind.
typedef struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
} cudaChannelFormatDesc;

typedef struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct { cudaArray_t array; } array;
        struct { cudaMipmappedArray_t mipmap; } mipmap;
        struct { void* devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
        struct { void* devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
    } res;
} cudaResourceDesc;

typedef struct cudaTextureDesc {
    enum cudaTextureAddressMode addressMode[3];
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
} cudaTextureDesc;

__RUNTIME cudaError_t cudaMallocArray(cudaArray_t*, const cudaChannelFormatDesc*, size_t, size_t __DEFAULT(0),
                                      unsigned __DEFAULT(0));
__RUNTIME cudaError_t cudaMalloc3DArray(cudaArray_t*, const cudaChannelFormatDesc*, cudaExtent,
                                        unsigned __DEFAULT(0));
__RUNTIME cudaError_t cudaFreeArray(cudaArray_t);
__RUNTIME cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc*, cudaExtent*, unsigned*, cudaArray_t);
__RUNTIME cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc*, cudaArray_const_t);

__RUNTIME cudaError_t cudaCreateTextureObject(cudaTextureObject_t*, const cudaResourceDesc*,
                                              const cudaTextureDesc*, const cudaResourceViewDesc*);
__RUNTIME cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
__RUNTIME cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc*, cudaTextureObject_t);
__RUNTIME cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc*, cudaTextureObject_t);
__RUNTIME cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t*, const cudaResourceDesc*);
__RUNTIME cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t);
__RUNTIME cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc*, cudaSurfaceObject_t);

__WRAPPER cudaChannelFormatDesc cudaCreateChannelDesc(int _x, int _y, int _z, int _w,
                                                      enum cudaChannelFormatKind _kind) {
    const cudaChannelFormatDesc _format = {_x, _y, _z, _w, _kind};
    return _format;
}

#ifdef __cplusplus
#define __HALVES(_name, ...)                                                                                 \
    __WRAPPER cudaChannelFormatDesc _name() {                                                                \
        return {__VA_ARGS__, cudaChannelFormatKindFloat};                                                    \
    }
__HALVES(cudaCreateChannelDescHalf, 16, 0, 0, 0)
__HALVES(cudaCreateChannelDescHalf1, 16, 0, 0, 0)
__HALVES(cudaCreateChannelDescHalf2, 16, 16, 0, 0)
__HALVES(cudaCreateChannelDescHalf4, 16, 16, 16, 16)
#undef __HALVES
#endif

// This needs Clang's type traits. The runtime, which another compiler may build, has no use for it.
#if defined(__cplusplus) && defined(__clang__)
namespace __stagesim {

// The type of a texel's channels: that of its member x, or else its own.
template <class _Texel>
__host__ __device__ decltype(_Texel::x) __channel_of(int);
template <class _Texel>
__host__ __device__ _Texel __channel_of(long);

} // namespace __stagesim

template <class _Texel>
__WRAPPER cudaChannelFormatDesc cudaCreateChannelDesc() {
    typedef decltype(__stagesim::__channel_of<_Texel>(0)) _Channel;
    const int _bits = CHAR_BIT * sizeof(_Channel), _channels = sizeof(_Texel) / sizeof(_Channel);
    if (!__is_arithmetic(_Channel) || _bits > 32 || _channels == 3) {
        return {0, 0, 0, 0, cudaChannelFormatKindNone};
    }
    return {_bits, _channels > 1 ? _bits : 0, _channels > 2 ? _bits : 0, _channels > 3 ? _bits : 0,
            __is_floating_point(_Channel) ? cudaChannelFormatKindFloat
            : __is_signed(_Channel)       ? cudaChannelFormatKindSigned
                                          : cudaChannelFormatKindUnsigned};
}
#endif
