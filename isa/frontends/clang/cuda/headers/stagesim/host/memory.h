// Allocating memory of all kinds.
#pragma once

#include <stagesim/host/device.h>

#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterIoMemory 4
#define cudaHostRegisterReadOnly 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4

enum cudaMemoryType {
    cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged
};
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy
};
enum cudaMemLocationType {
    cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost,
    cudaMemLocationTypeHostNuma, cudaMemLocationTypeHostNumaCurrent
};
enum cudaMemAllocationType { cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned };
enum cudaMemAllocationHandleType {
    cudaMemHandleTypeNone, cudaMemHandleTypePosixFileDescriptor, cudaMemHandleTypeWin32
};
enum cudaMemAccessFlags {
    cudaMemAccessFlagsProtNone, cudaMemAccessFlagsProtRead, cudaMemAccessFlagsProtReadWrite = 3
};
enum cudaMemPoolAttr {
    cudaMemPoolReuseFollowEventDependencies = 1, cudaMemPoolReuseAllowOpportunistic,
    cudaMemPoolReuseAllowInternalDependencies, cudaMemPoolAttrReleaseThreshold,
    cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh, cudaMemPoolAttrUsedMemCurrent,
    cudaMemPoolAttrUsedMemHigh
};

typedef struct CUmemPoolHandle_st* cudaMemPool_t;

typedef struct cudaExtent { size_t width, height, depth; } cudaExtent;
typedef struct cudaPos { size_t x, y, z; } cudaPos;
typedef struct cudaPitchedPtr { void* ptr; size_t pitch, xsize, ysize; } cudaPitchedPtr;
typedef struct cudaMemLocation { enum cudaMemLocationType type; int id; } cudaMemLocation;
typedef struct cudaMemAccessDesc { cudaMemLocation location; enum cudaMemAccessFlags flags; } cudaMemAccessDesc;

typedef struct cudaPointerAttributes {
    enum cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
} cudaPointerAttributes;

typedef struct cudaMemPoolProps {
    enum cudaMemAllocationType allocType;
    enum cudaMemAllocationHandleType handleTypes;
    cudaMemLocation location;
    void* win32SecurityAttributes;
    size_t maxSize;
} cudaMemPoolProps;

__WRAPPER cudaExtent make_cudaExtent(size_t _width, size_t _height, size_t _depth) {
    const cudaExtent _extent = {_width, _height, _depth};
    return _extent;
}
__WRAPPER cudaPos make_cudaPos(size_t _x, size_t _y, size_t _z) {
    const cudaPos _position = {_x, _y, _z};
    return _position;
}
__WRAPPER cudaPitchedPtr make_cudaPitchedPtr(void* _start, size_t _pitch, size_t _width, size_t _height) {
    const cudaPitchedPtr _pointer = {_start, _pitch, _width, _height};
    return _pointer;
}

__RUNTIME cudaError_t cudaMalloc(void**, size_t);
__RUNTIME cudaError_t cudaMallocPitch(void**, size_t*, size_t, size_t);
__RUNTIME cudaError_t cudaMalloc3D(cudaPitchedPtr*, cudaExtent);
__RUNTIME cudaError_t cudaMallocManaged(void**, size_t, unsigned __DEFAULT(cudaMemAttachGlobal));
__RUNTIME cudaError_t cudaFree(void*);
__RUNTIME cudaError_t cudaMemGetInfo(size_t*, size_t*);
__RUNTIME cudaError_t cudaPointerGetAttributes(cudaPointerAttributes*, const void*);

__RUNTIME cudaError_t cudaMallocHost(void**, size_t);
__RUNTIME cudaError_t cudaHostAlloc(void**, size_t, unsigned);
__RUNTIME cudaError_t cudaFreeHost(void*);
__RUNTIME cudaError_t cudaHostRegister(void*, size_t, unsigned);
__RUNTIME cudaError_t cudaHostUnregister(void*);
__RUNTIME cudaError_t cudaHostGetDevicePointer(void**, void*, unsigned);
__RUNTIME cudaError_t cudaHostGetFlags(unsigned*, void*);

__RUNTIME cudaError_t cudaMemAdvise(const void*, size_t, enum cudaMemoryAdvise, int);
__RUNTIME cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t __DEFAULT(0));
__RUNTIME cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, size_t __DEFAULT(0),
                                               unsigned __DEFAULT(cudaMemAttachSingle));

__RUNTIME cudaError_t cudaMallocAsync(void**, size_t, cudaStream_t);
__RUNTIME cudaError_t cudaMallocFromPoolAsync(void**, size_t, cudaMemPool_t, cudaStream_t);
__RUNTIME cudaError_t cudaFreeAsync(void*, cudaStream_t);
__RUNTIME cudaError_t cudaMemPoolCreate(cudaMemPool_t*, const cudaMemPoolProps*);
__RUNTIME cudaError_t cudaMemPoolDestroy(cudaMemPool_t);
__RUNTIME cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t, enum cudaMemPoolAttr, void*);
__RUNTIME cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, enum cudaMemPoolAttr, void*);
__RUNTIME cudaError_t cudaMemPoolSetAccess(cudaMemPool_t, const cudaMemAccessDesc*, size_t);
__RUNTIME cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t);
__RUNTIME cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t*, int);
__RUNTIME cudaError_t cudaDeviceGetMemPool(cudaMemPool_t*, int);
__RUNTIME cudaError_t cudaDeviceSetMemPool(int, cudaMemPool_t);

__WRAPPER int __stagesim_device_at(cudaMemLocation _place) {
    return _place.type == cudaMemLocationTypeDevice ? _place.id : cudaCpuDeviceId;
}
__WRAPPER cudaError_t cudaMemAdvise_v2(const void* _start, size_t _bytes, enum cudaMemoryAdvise _advice,
                                       cudaMemLocation _place) {
    return cudaMemAdvise(_start, _bytes, _advice, __stagesim_device_at(_place));
}
__WRAPPER cudaError_t cudaMemPrefetchAsync_v2(const void* _start, size_t _bytes, cudaMemLocation _place,
                                              unsigned _flags, cudaStream_t _stream __DEFAULT(0)) {
    (void)_flags;
    return cudaMemPrefetchAsync(_start, _bytes, __stagesim_device_at(_place), _stream);
}

#ifdef __cplusplus
__WRAPPER cudaError_t cudaMemAdvise(const void* _start, size_t _bytes, cudaMemoryAdvise _advice,
                                    cudaMemLocation _place) {
    return cudaMemAdvise_v2(_start, _bytes, _advice, _place);
}
__WRAPPER cudaError_t cudaMemPrefetchAsync(const void* _start, size_t _bytes, cudaMemLocation _place,
                                           unsigned _flags, cudaStream_t _stream = 0) {
    return cudaMemPrefetchAsync_v2(_start, _bytes, _place, _flags, _stream);
}
template <class _Type>
__WRAPPER cudaError_t cudaMalloc(_Type** _result, size_t _bytes) {
    return ::cudaMalloc((void**)(void*)_result, _bytes);
}
template <class _Type>
__WRAPPER cudaError_t cudaMallocPitch(_Type** _result, size_t* _pitch, size_t _width, size_t _height) {
    return ::cudaMallocPitch((void**)(void*)_result, _pitch, _width, _height);
}
template <class _Type>
__WRAPPER cudaError_t cudaMallocManaged(_Type** _result, size_t _bytes, unsigned _flags = cudaMemAttachGlobal) {
    return ::cudaMallocManaged((void**)(void*)_result, _bytes, _flags);
}
template <class _Type>
__WRAPPER cudaError_t cudaMallocHost(_Type** _result, size_t _bytes) {
    return ::cudaMallocHost((void**)(void*)_result, _bytes);
}
template <class _Type>
__WRAPPER cudaError_t cudaMallocHost(_Type** _result, size_t _bytes, unsigned _flags) {
    return ::cudaHostAlloc((void**)(void*)_result, _bytes, _flags);
}
template <class _Type>
__WRAPPER cudaError_t cudaHostAlloc(_Type** _result, size_t _bytes, unsigned _flags) {
    return ::cudaHostAlloc((void**)(void*)_result, _bytes, _flags);
}
template <class _Type>
__WRAPPER cudaError_t cudaHostGetDevicePointer(_Type** _result, void* _host, unsigned _flags) {
    return ::cudaHostGetDevicePointer((void**)(void*)_result, _host, _flags);
}
template <class _Type>
__WRAPPER cudaError_t cudaStreamAttachMemAsync(cudaStream_t _stream, _Type* _start, size_t _bytes = 0,
                                               unsigned _flags = cudaMemAttachSingle) {
    return ::cudaStreamAttachMemAsync(_stream, (void*)_start, _bytes, _flags);
}
template <class _Type>
__WRAPPER cudaError_t cudaMallocAsync(_Type** _result, size_t _bytes, cudaStream_t _stream) {
    return ::cudaMallocAsync((void**)(void*)_result, _bytes, _stream);
}
template <class _Type>
__WRAPPER cudaError_t cudaMallocFromPoolAsync(_Type** _result, size_t _bytes, cudaMemPool_t _pool,
                                              cudaStream_t _stream) {
    return ::cudaMallocFromPoolAsync((void**)(void*)_result, _bytes, _pool, _stream);
}
template <class _Type>
__WRAPPER cudaError_t cudaMallocAsync(_Type** _result, size_t _bytes, cudaMemPool_t _pool, cudaStream_t _stream) {
    return ::cudaMallocFromPoolAsync(_result, _bytes, _pool, _stream);
}
#endif
