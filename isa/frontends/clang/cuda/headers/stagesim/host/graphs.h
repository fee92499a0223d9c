// Graphs, captured from streams or built node by node.
#pragma once

#include <stagesim/host/copies.h>
#include <stagesim/host/streams.h>

enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed
};
enum cudaStreamCaptureStatus {
    cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated
};
enum cudaStreamUpdateCaptureDependenciesFlags {
    cudaStreamAddCaptureDependencies, cudaStreamSetCaptureDependencies
};
enum cudaGraphNodeType {
    cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeMemset, cudaGraphNodeTypeHost,
    cudaGraphNodeTypeGraph, cudaGraphNodeTypeEmpty, cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord,
    cudaGraphNodeTypeMemAlloc = 10, cudaGraphNodeTypeMemFree, cudaGraphNodeTypeConditional = 13
};
enum cudaGraphExecUpdateResult {
    cudaGraphExecUpdateSuccess, cudaGraphExecUpdateError, cudaGraphExecUpdateErrorTopologyChanged,
    cudaGraphExecUpdateErrorNodeTypeChanged, cudaGraphExecUpdateErrorFunctionChanged,
    cudaGraphExecUpdateErrorParametersChanged, cudaGraphExecUpdateErrorNotSupported
};
enum cudaGraphInstantiateFlags {
    cudaGraphInstantiateFlagAutoFreeOnLaunch = 1, cudaGraphInstantiateFlagUpload = 2,
    cudaGraphInstantiateFlagDeviceLaunch = 4, cudaGraphInstantiateFlagUseNodePriority = 8
};

typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;

typedef struct cudaKernelNodeParams {
    void* func;
    dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
    void **kernelParams, **extra;
} cudaKernelNodeParams;

typedef struct cudaMemsetParams {
    void* dst;
    size_t pitch;
    unsigned value, elementSize;
    size_t width, height;
} cudaMemsetParams;

typedef struct cudaHostNodeParams {
    cudaHostFn_t fn;
    void* userData;
} cudaHostNodeParams;

typedef struct cudaMemAllocNodeParams {
    cudaMemPoolProps poolProps;
    const cudaMemAccessDesc* accessDescs;
    size_t accessDescCount, bytesize;
    void* dptr;
} cudaMemAllocNodeParams;

typedef struct cudaGraphExecUpdateResultInfo_st {
    enum cudaGraphExecUpdateResult result;
    cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

__RUNTIME cudaError_t cudaStreamBeginCapture(cudaStream_t, enum cudaStreamCaptureMode);
__RUNTIME cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t*);
__RUNTIME cudaError_t cudaStreamIsCapturing(cudaStream_t, enum cudaStreamCaptureStatus*);
__RUNTIME cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, enum cudaStreamCaptureStatus*,
                                               unsigned long long* __DEFAULT(0), cudaGraph_t* __DEFAULT(0),
                                               const cudaGraphNode_t** __DEFAULT(0), size_t* __DEFAULT(0));
__RUNTIME cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t*, size_t,
                                                          unsigned __DEFAULT(0));
__RUNTIME cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode*);
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo

__RUNTIME cudaError_t cudaGraphCreate(cudaGraph_t*, unsigned);
__RUNTIME cudaError_t cudaGraphClone(cudaGraph_t*, cudaGraph_t);
__RUNTIME cudaError_t cudaGraphDestroy(cudaGraph_t);
__RUNTIME cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*, size_t);
__RUNTIME cudaError_t cudaGraphGetNodes(cudaGraph_t, cudaGraphNode_t*, size_t*);
__RUNTIME cudaError_t cudaGraphGetRootNodes(cudaGraph_t, cudaGraphNode_t*, size_t*);
__RUNTIME cudaError_t cudaGraphGetEdges(cudaGraph_t, cudaGraphNode_t*, cudaGraphNode_t*, size_t*);
__RUNTIME cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t, cudaGraphNode_t*, size_t*);
__RUNTIME cudaError_t cudaGraphNodeGetType(cudaGraphNode_t, enum cudaGraphNodeType*);

/// The new node, its graph, and the nodes that it follows.
#define __NEW_NODE cudaGraphNode_t*, cudaGraph_t, const cudaGraphNode_t*, size_t
__RUNTIME cudaError_t cudaGraphAddEmptyNode(__NEW_NODE);
__RUNTIME cudaError_t cudaGraphAddKernelNode(__NEW_NODE, const cudaKernelNodeParams*);
__RUNTIME cudaError_t cudaGraphAddMemcpyNode(__NEW_NODE, const cudaMemcpy3DParms*);
__RUNTIME cudaError_t cudaGraphAddMemcpyNode1D(__NEW_NODE, void*, const void*, size_t, enum cudaMemcpyKind);
__RUNTIME cudaError_t cudaGraphAddMemsetNode(__NEW_NODE, const cudaMemsetParams*);
__RUNTIME cudaError_t cudaGraphAddHostNode(__NEW_NODE, const cudaHostNodeParams*);
__RUNTIME cudaError_t cudaGraphAddChildGraphNode(__NEW_NODE, cudaGraph_t);
__RUNTIME cudaError_t cudaGraphAddEventRecordNode(__NEW_NODE, cudaEvent_t);
__RUNTIME cudaError_t cudaGraphAddEventWaitNode(__NEW_NODE, cudaEvent_t);
__RUNTIME cudaError_t cudaGraphAddMemAllocNode(__NEW_NODE, cudaMemAllocNodeParams*);
__RUNTIME cudaError_t cudaGraphAddMemFreeNode(__NEW_NODE, void*);
#undef __NEW_NODE

__RUNTIME cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t, cudaKernelNodeParams*);

/// Declares the functions that change a node in its graph, and in an executable graph.
#define __SETTERS(_name, ...)                                                                                \
    __RUNTIME cudaError_t cudaGraph##_name(cudaGraphNode_t, __VA_ARGS__);                                    \
    __RUNTIME cudaError_t cudaGraphExec##_name(cudaGraphExec_t, cudaGraphNode_t, __VA_ARGS__);
__SETTERS(KernelNodeSetParams, const cudaKernelNodeParams*)
__SETTERS(MemcpyNodeSetParams, const cudaMemcpy3DParms*)
__SETTERS(MemcpyNodeSetParams1D, void*, const void*, size_t, enum cudaMemcpyKind)
__SETTERS(MemsetNodeSetParams, const cudaMemsetParams*)
__SETTERS(HostNodeSetParams, const cudaHostNodeParams*)
#undef __SETTERS

__RUNTIME cudaError_t cudaGraphInstantiate(cudaGraphExec_t*, cudaGraph_t, unsigned long long __DEFAULT(0));
__RUNTIME cudaError_t cudaGraphExecUpdate(cudaGraphExec_t, cudaGraph_t, cudaGraphExecUpdateResultInfo*);
__RUNTIME cudaError_t cudaGraphExecDestroy(cudaGraphExec_t);
__RUNTIME cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t);
__RUNTIME cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
__RUNTIME cudaError_t cudaDeviceGraphMemTrim(int);

__WRAPPER cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* _result, cudaGraph_t _graph,
                                                    unsigned long long _flags __DEFAULT(0)) {
    return cudaGraphInstantiate(_result, _graph, _flags);
}

#ifdef __cplusplus
// The forms of CUDA 11.
__WRAPPER cudaError_t cudaGraphInstantiate(cudaGraphExec_t* _result, cudaGraph_t _graph, cudaGraphNode_t*, char*,
                                           size_t) {
    return cudaGraphInstantiate(_result, _graph);
}
__WRAPPER cudaError_t cudaGraphExecUpdate(cudaGraphExec_t _executable, cudaGraph_t _graph, cudaGraphNode_t* _node,
                                          cudaGraphExecUpdateResult* _result) {
    cudaGraphExecUpdateResultInfo _outcome = {};
    const cudaError_t _status = cudaGraphExecUpdate(_executable, _graph, &_outcome);
    if (_node != nullptr) *_node = _outcome.errorNode;
    if (_result != nullptr) *_result = _outcome.result;
    return _status;
}
#endif
