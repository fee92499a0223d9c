// The device: its properties, its limits and its state.
#pragma once

#include <stagesim/host/errors.h>

#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceScheduleMask 7
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaDeviceMask 0xff
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment, surfaceAlignment;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, reservedSharedMemPerBlock;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
    int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
    int maxThreadsDim[3], maxGridSize[3];
    int clockRate, memoryClockRate, memoryBusWidth, singleToDoublePrecisionPerfRatio;
    int l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
    int maxTexture1D, maxTexture1DLinear, maxTexture1DLayered[2], maxTexture1DMipmap, maxTexture3D[3];
    int maxTexture2D[2], maxTexture2DLinear[3], maxTexture2DLayered[3], maxTexture2DGather[2];
    int maxTexture2DMipmap[2], maxTextureCubemap, maxTextureCubemapLayered[2];
    int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3];
    int pciBusID, pciDeviceID, pciDomainID, isMultiGpuBoard, multiGpuBoardGroupID, integrated, tccDriver;
    int asyncEngineCount, deviceOverlap, concurrentKernels, streamPrioritiesSupported, computeMode;
    int cooperativeLaunch, cooperativeMultiDeviceLaunch, clusterLaunch, computePreemptionSupported;
    int kernelExecTimeoutEnabled, ECCEnabled, globalL1CacheSupported, localL1CacheSupported;
    int unifiedAddressing, canMapHostMemory, managedMemory, concurrentManagedAccess;
    int pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost;
    int hostRegisterSupported, hostRegisterReadOnlySupported, canUseHostPointerForRegisteredMem;
    int hostNativeAtomicSupported, memoryPoolsSupported, sparseCudaArraySupported, gpuDirectRDMASupported;
    int ipcEventSupported;
    unsigned memoryPoolSupportedHandleTypes;
} cudaDeviceProp;

/// Each attribute's name and code, and the property that holds its value.
#define __CUDA_DEVICE_ATTRIBUTES(_row) \
    _row(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock) \
    _row(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0]) \
    _row(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1]) \
    _row(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2]) \
    _row(cudaDevAttrMaxGridDimX, 5, maxGridSize[0]) \
    _row(cudaDevAttrMaxGridDimY, 6, maxGridSize[1]) \
    _row(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2]) \
    _row(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock) \
    _row(cudaDevAttrTotalConstantMemory, 9, totalConstMem) \
    _row(cudaDevAttrWarpSize, 10, warpSize) \
    _row(cudaDevAttrMaxPitch, 11, memPitch) \
    _row(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock) \
    _row(cudaDevAttrClockRate, 13, clockRate) \
    _row(cudaDevAttrTextureAlignment, 14, textureAlignment) \
    _row(cudaDevAttrGpuOverlap, 15, deviceOverlap) \
    _row(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount) \
    _row(cudaDevAttrKernelExecTimeout, 17, kernelExecTimeoutEnabled) \
    _row(cudaDevAttrIntegrated, 18, integrated) \
    _row(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory) \
    _row(cudaDevAttrComputeMode, 20, computeMode) \
    _row(cudaDevAttrMaxTexture1DWidth, 21, maxTexture1D) \
    _row(cudaDevAttrMaxTexture2DWidth, 22, maxTexture2D[0]) \
    _row(cudaDevAttrMaxTexture2DHeight, 23, maxTexture2D[1]) \
    _row(cudaDevAttrMaxTexture3DWidth, 24, maxTexture3D[0]) \
    _row(cudaDevAttrMaxTexture3DHeight, 25, maxTexture3D[1]) \
    _row(cudaDevAttrMaxTexture3DDepth, 26, maxTexture3D[2]) \
    _row(cudaDevAttrMaxTexture2DLayeredWidth, 27, maxTexture2DLayered[0]) \
    _row(cudaDevAttrMaxTexture2DLayeredHeight, 28, maxTexture2DLayered[1]) \
    _row(cudaDevAttrMaxTexture2DLayeredLayers, 29, maxTexture2DLayered[2]) \
    _row(cudaDevAttrSurfaceAlignment, 30, surfaceAlignment) \
    _row(cudaDevAttrConcurrentKernels, 31, concurrentKernels) \
    _row(cudaDevAttrEccEnabled, 32, ECCEnabled) \
    _row(cudaDevAttrPciBusId, 33, pciBusID) \
    _row(cudaDevAttrPciDeviceId, 34, pciDeviceID) \
    _row(cudaDevAttrTccDriver, 35, tccDriver) \
    _row(cudaDevAttrMemoryClockRate, 36, memoryClockRate) \
    _row(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth) \
    _row(cudaDevAttrL2CacheSize, 38, l2CacheSize) \
    _row(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor) \
    _row(cudaDevAttrAsyncEngineCount, 40, asyncEngineCount) \
    _row(cudaDevAttrUnifiedAddressing, 41, unifiedAddressing) \
    _row(cudaDevAttrMaxTexture1DLayeredWidth, 42, maxTexture1DLayered[0]) \
    _row(cudaDevAttrMaxTexture1DLayeredLayers, 43, maxTexture1DLayered[1]) \
    _row(cudaDevAttrPciDomainId, 50, pciDomainID) \
    _row(cudaDevAttrTexturePitchAlignment, 51, texturePitchAlignment) \
    _row(cudaDevAttrMaxSurface1DWidth, 55, maxSurface1D) \
    _row(cudaDevAttrMaxSurface2DWidth, 56, maxSurface2D[0]) \
    _row(cudaDevAttrMaxSurface2DHeight, 57, maxSurface2D[1]) \
    _row(cudaDevAttrMaxSurface3DWidth, 58, maxSurface3D[0]) \
    _row(cudaDevAttrMaxSurface3DHeight, 59, maxSurface3D[1]) \
    _row(cudaDevAttrMaxSurface3DDepth, 60, maxSurface3D[2]) \
    _row(cudaDevAttrMaxTexture1DLinearWidth, 69, maxTexture1DLinear) \
    _row(cudaDevAttrMaxTexture2DLinearWidth, 70, maxTexture2DLinear[0]) \
    _row(cudaDevAttrMaxTexture2DLinearHeight, 71, maxTexture2DLinear[1]) \
    _row(cudaDevAttrMaxTexture2DLinearPitch, 72, maxTexture2DLinear[2]) \
    _row(cudaDevAttrComputeCapabilityMajor, 75, major) \
    _row(cudaDevAttrComputeCapabilityMinor, 76, minor) \
    _row(cudaDevAttrStreamPrioritiesSupported, 78, streamPrioritiesSupported) \
    _row(cudaDevAttrGlobalL1CacheSupported, 79, globalL1CacheSupported) \
    _row(cudaDevAttrLocalL1CacheSupported, 80, localL1CacheSupported) \
    _row(cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor) \
    _row(cudaDevAttrMaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor) \
    _row(cudaDevAttrManagedMemory, 83, managedMemory) \
    _row(cudaDevAttrIsMultiGpuBoard, 84, isMultiGpuBoard) \
    _row(cudaDevAttrMultiGpuBoardGroupID, 85, multiGpuBoardGroupID) \
    _row(cudaDevAttrHostNativeAtomicSupported, 86, hostNativeAtomicSupported) \
    _row(cudaDevAttrSingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio) \
    _row(cudaDevAttrPageableMemoryAccess, 88, pageableMemoryAccess) \
    _row(cudaDevAttrConcurrentManagedAccess, 89, concurrentManagedAccess) \
    _row(cudaDevAttrComputePreemptionSupported, 90, computePreemptionSupported) \
    _row(cudaDevAttrCanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem) \
    _row(cudaDevAttrCooperativeLaunch, 95, cooperativeLaunch) \
    _row(cudaDevAttrCooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch) \
    _row(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin) \
    _row(cudaDevAttrHostRegisterSupported, 99, hostRegisterSupported) \
    _row(cudaDevAttrPageableMemoryAccessUsesHostPageTables, 100, pageableMemoryAccessUsesHostPageTables) \
    _row(cudaDevAttrDirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost) \
    _row(cudaDevAttrMaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor) \
    _row(cudaDevAttrMaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize) \
    _row(cudaDevAttrMaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize) \
    _row(cudaDevAttrReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock) \
    _row(cudaDevAttrSparseCudaArraySupported, 112, sparseCudaArraySupported) \
    _row(cudaDevAttrHostRegisterReadOnlySupported, 113, hostRegisterReadOnlySupported) \
    _row(cudaDevAttrMemoryPoolsSupported, 115, memoryPoolsSupported) \
    _row(cudaDevAttrGPUDirectRDMASupported, 116, gpuDirectRDMASupported) \
    _row(cudaDevAttrMemoryPoolSupportedHandleTypes, 119, memoryPoolSupportedHandleTypes) \
    _row(cudaDevAttrClusterLaunch, 120, clusterLaunch) \
    _row(cudaDevAttrIpcEventSupport, 125, ipcEventSupported)

#define __ENUMERATOR(_name, _code, _property) _name = _code,
enum cudaDeviceAttr { __CUDA_DEVICE_ATTRIBUTES(__ENUMERATOR) };
#undef __ENUMERATOR

enum cudaComputeMode {
    cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};
enum cudaLimit {
    cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimeSyncDepth,
    cudaLimitDevRuntimePendingLaunchCount, cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize
};
enum cudaFuncCache {
    cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte
};

__RUNTIME cudaError_t cudaGetDeviceCount(int*);
__RUNTIME cudaError_t cudaGetDevice(int*);
__RUNTIME cudaError_t cudaSetDevice(int);
__RUNTIME cudaError_t cudaInitDevice(int, unsigned, unsigned);
__RUNTIME cudaError_t cudaChooseDevice(int*, const cudaDeviceProp*);
__RUNTIME cudaError_t cudaGetDeviceProperties(cudaDeviceProp*, int);
__RUNTIME cudaError_t cudaDeviceGetAttribute(int*, enum cudaDeviceAttr, int);
__RUNTIME cudaError_t cudaDeviceGetPCIBusId(char*, int, int);
__RUNTIME cudaError_t cudaDriverGetVersion(int*);
__RUNTIME cudaError_t cudaRuntimeGetVersion(int*);
__RUNTIME cudaError_t cudaDeviceCanAccessPeer(int*, int, int);
__RUNTIME cudaError_t cudaDeviceEnablePeerAccess(int, unsigned);
__RUNTIME cudaError_t cudaDeviceDisablePeerAccess(int);

__RUNTIME cudaError_t cudaGetDeviceFlags(unsigned*);
__RUNTIME cudaError_t cudaSetDeviceFlags(unsigned);
__RUNTIME cudaError_t cudaDeviceGetLimit(size_t*, enum cudaLimit);
__RUNTIME cudaError_t cudaDeviceSetLimit(enum cudaLimit, size_t);
__RUNTIME cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache*);
__RUNTIME cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache);
__RUNTIME cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig*);
__RUNTIME cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig);
__RUNTIME cudaError_t cudaCtxResetPersistingL2Cache(void);

__RUNTIME cudaError_t cudaDeviceSynchronize(void);
__RUNTIME cudaError_t cudaThreadSynchronize(void);
__RUNTIME cudaError_t cudaDeviceReset(void);
__RUNTIME cudaError_t cudaThreadExit(void);

__WRAPPER cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
__WRAPPER cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
