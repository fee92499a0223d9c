// The parts of the runtime API that stagesim lacks. They compile, and are refused when they are reached.
#pragma once

#include <stagesim/host/errors.h>

#define __REFUSED(_name) __REFUSED_FUNCTION(cudaError_t, _name)

// Several devices or processes.
#define cudaIpcMemLazyEnablePeerAccess 1
typedef struct cudaIpcMemHandle_st { char reserved[64]; } cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st { char reserved[64]; } cudaIpcEventHandle_t;
enum cudaDeviceP2PAttr {
    cudaDevP2PAttrPerformanceRank = 1, cudaDevP2PAttrAccessSupported, cudaDevP2PAttrNativeAtomicSupported
};
__REFUSED(cudaDeviceGetP2PAttribute) __REFUSED(cudaDeviceGetByPCIBusId) __REFUSED(cudaSetValidDevices)
__REFUSED(cudaMemcpy3DPeer) __REFUSED(cudaMemcpy3DPeerAsync) __REFUSED(cudaLaunchCooperativeKernelMultiDevice)
__REFUSED(cudaIpcGetMemHandle) __REFUSED(cudaIpcOpenMemHandle) __REFUSED(cudaIpcCloseMemHandle)
__REFUSED(cudaIpcGetEventHandle) __REFUSED(cudaIpcOpenEventHandle) __REFUSED(cudaMemPoolExportPointer)
__REFUSED(cudaMemPoolImportPointer) __REFUSED(cudaMemPoolExportToShareableHandle)
__REFUSED(cudaMemPoolImportFromShareableHandle)

// Graphics.
typedef struct cudaGraphicsResource cudaGraphicsResource, *cudaGraphicsResource_t;
typedef struct CUexternalMemory_st* cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st* cudaExternalSemaphore_t;
enum cudaGraphicsMapFlags {
    cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard
};
enum cudaGraphicsRegisterFlags {
    cudaGraphicsRegisterFlagsNone, cudaGraphicsRegisterFlagsReadOnly, cudaGraphicsRegisterFlagsWriteDiscard,
    cudaGraphicsRegisterFlagsSurfaceLoadStore = 4
};
__REFUSED(cudaGraphicsGLRegisterBuffer) __REFUSED(cudaGraphicsGLRegisterImage)
__REFUSED(cudaGraphicsMapResources) __REFUSED(cudaGraphicsUnmapResources)
__REFUSED(cudaGraphicsUnregisterResource) __REFUSED(cudaGraphicsResourceGetMappedPointer)
__REFUSED(cudaGraphicsResourceSetMapFlags) __REFUSED(cudaGraphicsSubResourceGetMappedArray)
__REFUSED(cudaGLSetGLDevice) __REFUSED(cudaImportExternalMemory) __REFUSED(cudaDestroyExternalMemory)
__REFUSED(cudaImportExternalSemaphore) __REFUSED(cudaDestroyExternalSemaphore)

// Textures with mipmaps.
__REFUSED(cudaMallocMipmappedArray) __REFUSED(cudaFreeMipmappedArray) __REFUSED(cudaGetMipmappedArrayLevel)

// The driver's functions, and the placement of managed memory.
__REFUSED(cudaGetFuncBySymbol) __REFUSED(cudaMemRangeGetAttribute) __REFUSED(cudaMemRangeGetAttributes)

// The rarer functions of graphs.
__REFUSED(cudaGraphAddNode) __REFUSED(cudaGraphConditionalHandleCreate) __REFUSED(cudaGraphDebugDotPrint)
__REFUSED(cudaGraphDestroyNode) __REFUSED(cudaGraphRemoveDependencies)
__REFUSED(cudaGraphInstantiateWithParams) __REFUSED(cudaGraphNodeSetEnabled)
__REFUSED(cudaGraphKernelNodeSetAttribute) __REFUSED(cudaGraphMemcpyNodeGetParams)
__REFUSED(cudaGraphMemsetNodeGetParams) __REFUSED(cudaGraphHostNodeGetParams)
__REFUSED(cudaGraphAddMemcpyNodeToSymbol) __REFUSED(cudaGraphAddMemcpyNodeFromSymbol)
__REFUSED(cudaDeviceGetGraphMemAttribute) __REFUSED(cudaStreamBeginCaptureToGraph)
__REFUSED(cudaUserObjectCreate)

#undef __REFUSED
