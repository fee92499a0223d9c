// Copying and setting memory, and the variables of device code.
#pragma once

#include <stagesim/host/arrays.h>

enum cudaMemcpyKind {
    cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};

typedef struct cudaMemcpy3DParms {
    cudaArray_t srcArray;
    cudaPos srcPos;
    cudaPitchedPtr srcPtr;
    cudaArray_t dstArray;
    cudaPos dstPos;
    cudaPitchedPtr dstPtr;
    cudaExtent extent;
    enum cudaMemcpyKind kind;
} cudaMemcpy3DParms;

/// Declares a function, and its twin that takes a stream.
#define __WITH_ASYNC(_name, ...)                                                                             \
    __RUNTIME cudaError_t _name(__VA_ARGS__);                                                                \
    __RUNTIME cudaError_t _name##Async(__VA_ARGS__, cudaStream_t __DEFAULT(0));

__WITH_ASYNC(cudaMemcpy, void*, const void*, size_t, enum cudaMemcpyKind)
__WITH_ASYNC(cudaMemcpyPeer, void*, int, const void*, int, size_t)
__WITH_ASYNC(cudaMemcpy2D, void*, size_t, const void*, size_t, size_t, size_t, enum cudaMemcpyKind)
__WITH_ASYNC(cudaMemcpy3D, const cudaMemcpy3DParms*)
__WITH_ASYNC(cudaMemcpyToArray, cudaArray_t, size_t, size_t, const void*, size_t, enum cudaMemcpyKind)
__WITH_ASYNC(cudaMemcpyFromArray, void*, cudaArray_const_t, size_t, size_t, size_t, enum cudaMemcpyKind)
__WITH_ASYNC(cudaMemcpy2DToArray, cudaArray_t, size_t, size_t, const void*, size_t, size_t, size_t,
             enum cudaMemcpyKind)
__WITH_ASYNC(cudaMemcpy2DFromArray, void*, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
             enum cudaMemcpyKind)
__WITH_ASYNC(cudaMemset, void*, int, size_t)
__WITH_ASYNC(cudaMemset2D, void*, size_t, int, size_t, size_t)
__WITH_ASYNC(cudaMemset3D, cudaPitchedPtr, int, cudaExtent)

#undef __WITH_ASYNC

__RUNTIME cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t,
                                               size_t, size_t,
                                               enum cudaMemcpyKind __DEFAULT(cudaMemcpyDeviceToDevice));

__RUNTIME cudaError_t cudaGetSymbolAddress(void**, const void*);
__RUNTIME cudaError_t cudaGetSymbolSize(size_t*, const void*);
__RUNTIME cudaError_t cudaMemcpyToSymbol(const void*, const void*, size_t, size_t __DEFAULT(0),
                                         enum cudaMemcpyKind __DEFAULT(cudaMemcpyHostToDevice));
__RUNTIME cudaError_t cudaMemcpyFromSymbol(void*, const void*, size_t, size_t __DEFAULT(0),
                                           enum cudaMemcpyKind __DEFAULT(cudaMemcpyDeviceToHost));
__RUNTIME cudaError_t cudaMemcpyToSymbolAsync(const void*, const void*, size_t, size_t, enum cudaMemcpyKind,
                                              cudaStream_t __DEFAULT(0));
__RUNTIME cudaError_t cudaMemcpyFromSymbolAsync(void*, const void*, size_t, size_t, enum cudaMemcpyKind,
                                                cudaStream_t __DEFAULT(0));

#if defined(__STAGESIM_PROGRAM__) && defined(__CUDA_ARCH__)
/// It is never launched. The importer gives it all variables of the file, so that the host can read any.
extern "C" __global__ void __carry_variables() {}
#endif

#ifdef __cplusplus
#define __SYMBOL (const void*)__builtin_addressof(_symbol)

template <class _Type>
__WRAPPER cudaError_t cudaGetSymbolAddress(void** _result, const _Type& _symbol) {
    return ::cudaGetSymbolAddress(_result, __SYMBOL);
}
template <class _Type>
__WRAPPER cudaError_t cudaGetSymbolSize(size_t* _result, const _Type& _symbol) {
    return ::cudaGetSymbolSize(_result, __SYMBOL);
}
template <class _Type>
__WRAPPER cudaError_t cudaMemcpyToSymbol(const _Type& _symbol, const void* _source, size_t _bytes,
                                         size_t _offset = 0, cudaMemcpyKind _kind = cudaMemcpyHostToDevice) {
    return ::cudaMemcpyToSymbol(__SYMBOL, _source, _bytes, _offset, _kind);
}
template <class _Type>
__WRAPPER cudaError_t cudaMemcpyFromSymbol(void* _target, const _Type& _symbol, size_t _bytes,
                                           size_t _offset = 0, cudaMemcpyKind _kind = cudaMemcpyDeviceToHost) {
    return ::cudaMemcpyFromSymbol(_target, __SYMBOL, _bytes, _offset, _kind);
}
template <class _Type>
__WRAPPER cudaError_t cudaMemcpyToSymbolAsync(const _Type& _symbol, const void* _source, size_t _bytes,
                                              size_t _offset = 0, cudaMemcpyKind _kind = cudaMemcpyHostToDevice,
                                              cudaStream_t _stream = 0) {
    return ::cudaMemcpyToSymbolAsync(__SYMBOL, _source, _bytes, _offset, _kind, _stream);
}
template <class _Type>
__WRAPPER cudaError_t cudaMemcpyFromSymbolAsync(void* _target, const _Type& _symbol, size_t _bytes,
                                                size_t _offset = 0, cudaMemcpyKind _kind = cudaMemcpyDeviceToHost,
                                                cudaStream_t _stream = 0) {
    return ::cudaMemcpyFromSymbolAsync(_target, __SYMBOL, _bytes, _offset, _kind, _stream);
}

#undef __SYMBOL
#endif
