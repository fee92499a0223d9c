// Launching kernels, and asking what they need.
#pragma once

#include <stagesim/host/device.h>
#include <stagesim/vector_types.h>

#define cudaOccupancyDefault 0
#define cudaOccupancyDisableCachingOverride 1

enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout,
    cudaFuncAttributeClusterDimMustBeSet, cudaFuncAttributeRequiredClusterWidth,
    cudaFuncAttributeRequiredClusterHeight, cudaFuncAttributeRequiredClusterDepth,
    cudaFuncAttributeNonPortableClusterSizeAllowed, cudaFuncAttributeClusterSchedulingPolicyPreference
};
enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared = 100
};
enum cudaAccessProperty { cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting };
enum cudaSynchronizationPolicy {
    cudaSyncPolicyAuto = 1, cudaSyncPolicySpin, cudaSyncPolicyYield, cudaSyncPolicyBlockingSync
};
enum cudaClusterSchedulingPolicy {
    cudaClusterSchedulingPolicyDefault, cudaClusterSchedulingPolicySpread,
    cudaClusterSchedulingPolicyLoadBalancing
};

typedef enum cudaLaunchAttributeID {
    cudaLaunchAttributeIgnore, cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeCooperative,
    cudaLaunchAttributeSynchronizationPolicy, cudaLaunchAttributeClusterDimension,
    cudaLaunchAttributeClusterSchedulingPolicyPreference, cudaLaunchAttributeProgrammaticStreamSerialization,
    cudaLaunchAttributeProgrammaticEvent, cudaLaunchAttributePriority
} cudaLaunchAttributeID;

typedef struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes;
    int preferredShmemCarveout;
} cudaFuncAttributes;

typedef struct cudaAccessPolicyWindow {
    void* base_ptr;
    size_t num_bytes;
    float hitRatio;
    enum cudaAccessProperty hitProp, missProp;
} cudaAccessPolicyWindow;

typedef union cudaLaunchAttributeValue {
    char pad[64];
    cudaAccessPolicyWindow accessPolicyWindow;
    int cooperative;
    enum cudaSynchronizationPolicy syncPolicy;
    struct { unsigned x, y, z; } clusterDim;
    enum cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
    int programmaticStreamSerializationAllowed;
    struct { cudaEvent_t event; int flags, triggerAtBlockStart; } programmaticEvent;
    int priority;
} cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
    cudaLaunchAttributeID id;
    cudaLaunchAttributeValue val;
} cudaLaunchAttribute;

typedef struct cudaLaunchConfig_st {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
} cudaLaunchConfig_t;

// What Clang turns <<<...>>> into. It names the first only where no host code is generated.
__RUNTIME cudaError_t cudaConfigureCall(dim3, dim3, size_t __DEFAULT(0), cudaStream_t __DEFAULT(0));
__RUNTIME unsigned __cudaPushCallConfiguration(dim3, dim3, size_t __DEFAULT(0), cudaStream_t __DEFAULT(0));

__RUNTIME cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);
__RUNTIME cudaError_t cudaLaunchCooperativeKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t);
__RUNTIME cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**);

__RUNTIME cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*);
__RUNTIME cudaError_t cudaFuncSetAttribute(const void*, enum cudaFuncAttribute, int);
__RUNTIME cudaError_t cudaFuncSetCacheConfig(const void*, enum cudaFuncCache);
__RUNTIME cudaError_t cudaFuncSetSharedMemConfig(const void*, enum cudaSharedMemConfig);
__RUNTIME cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int*, const void*, int, size_t);
__RUNTIME cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t*, const void*, int, int);
__RUNTIME cudaError_t cudaOccupancyMaxActiveClusters(int*, const void*, const cudaLaunchConfig_t*);
__RUNTIME cudaError_t cudaOccupancyMaxPotentialClusterSize(int*, const void*, const cudaLaunchConfig_t*);

#define cudaEnableDefault 0
typedef enum cudaDriverEntryPointQueryResult {
    cudaDriverEntryPointSuccess, cudaDriverEntryPointSymbolNotFound, cudaDriverEntryPointVersionNotSufficent
} cudaDriverEntryPointQueryResult;
__RUNTIME cudaError_t cudaGetDriverEntryPoint(const char*, void**, unsigned long long,
                                              cudaDriverEntryPointQueryResult* __DEFAULT(0));
__RUNTIME cudaError_t cudaGetDriverEntryPointByVersion(const char*, void**, unsigned, unsigned long long,
                                                       cudaDriverEntryPointQueryResult* __DEFAULT(0));
/// Behind `cudaOccupancyMaxPotentialBlockSize`. The callback gives the shared memory for a block's size.
__RUNTIME cudaError_t __stagesim_choose_block_size(int*, int*, const void*, size_t (*)(void*, int), void*, int);

#ifdef __cplusplus
template <class _Kernel>
__WRAPPER cudaError_t cudaLaunchKernel(_Kernel* _kernel, dim3 _grid, dim3 _block, void** _arguments,
                                       size_t _shared = 0, cudaStream_t _stream = 0) {
    return ::cudaLaunchKernel((const void*)_kernel, _grid, _block, _arguments, _shared, _stream);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaLaunchCooperativeKernel(_Kernel* _kernel, dim3 _grid, dim3 _block, void** _arguments,
                                                  size_t _shared = 0, cudaStream_t _stream = 0) {
    return ::cudaLaunchCooperativeKernel((const void*)_kernel, _grid, _block, _arguments, _shared, _stream);
}

namespace __stagesim {

/// Its parameters hold the arguments, converted to the types that the kernel takes.
template <class... _Parameters>
__WRAPPER cudaError_t __launch(const cudaLaunchConfig_t* _launch, const void* _kernel, _Parameters... _values) {
    void* _arguments[] = {(void*)__builtin_addressof(_values)..., nullptr};
    return cudaLaunchKernelExC(_launch, _kernel, _arguments);
}

} // namespace __stagesim

template <class... _Parameters, class... _Arguments>
__WRAPPER cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* _launch, void (*_kernel)(_Parameters...),
                                         _Arguments&&... _values) {
    return __stagesim::__launch<_Parameters...>(_launch, (const void*)_kernel,
                                                static_cast<_Arguments&&>(_values)...);
}

template <class _Kernel>
__WRAPPER cudaError_t cudaOccupancyMaxActiveClusters(int* _clusters, _Kernel* _kernel,
                                                     const cudaLaunchConfig_t* _launch) {
    return ::cudaOccupancyMaxActiveClusters(_clusters, (const void*)_kernel, _launch);
}

template <class _Kernel>
__WRAPPER cudaError_t cudaOccupancyMaxPotentialClusterSize(int* _blocks, _Kernel* _kernel,
                                                           const cudaLaunchConfig_t* _launch) {
    return ::cudaOccupancyMaxPotentialClusterSize(_blocks, (const void*)_kernel, _launch);
}

template <class _Kernel>
__WRAPPER cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* _result, _Kernel* _kernel) {
    return ::cudaFuncGetAttributes(_result, (const void*)_kernel);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaFuncSetAttribute(_Kernel* _kernel, cudaFuncAttribute _attribute, int _value) {
    return ::cudaFuncSetAttribute((const void*)_kernel, _attribute, _value);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaFuncSetCacheConfig(_Kernel* _kernel, cudaFuncCache _preference) {
    return ::cudaFuncSetCacheConfig((const void*)_kernel, _preference);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaFuncSetSharedMemConfig(_Kernel* _kernel, cudaSharedMemConfig _banks) {
    return ::cudaFuncSetSharedMemConfig((const void*)_kernel, _banks);
}

template <class _Kernel>
__WRAPPER cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* _blocks, _Kernel _kernel, int _threads,
                                                                    size_t _shared) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(_blocks, (const void*)_kernel, _threads, _shared);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* _blocks, _Kernel _kernel,
                                                                             int _threads, size_t _shared,
                                                                             unsigned) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(_blocks, (const void*)_kernel, _threads, _shared);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* _shared, _Kernel* _kernel, int _blocks,
                                                                int _threads) {
    return ::cudaOccupancyAvailableDynamicSMemPerBlock(_shared, (const void*)_kernel, _blocks, _threads);
}
template <class _Function, class _Kernel>
__WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* _blocks, int* _threads, _Kernel _kernel,
                                                                     _Function _shared_for, int _limit = 0) {
    const auto _call = [](void* _function, int _size) -> size_t { return (*(_Function*)_function)(_size); };
    return __stagesim_choose_block_size(_blocks, _threads, (const void*)_kernel, _call, &_shared_for, _limit);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSize(int* _blocks, int* _threads, _Kernel _kernel,
                                                         size_t _shared = 0, int _limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(_blocks, _threads, _kernel,
                                                          [=](int) { return _shared; }, _limit);
}
template <class _Kernel>
__WRAPPER cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* _blocks, int* _threads, _Kernel _kernel,
                                                                  size_t _shared = 0, int _limit = 0,
                                                                  unsigned = 0) {
    return cudaOccupancyMaxPotentialBlockSize(_blocks, _threads, _kernel, _shared, _limit);
}
#endif
