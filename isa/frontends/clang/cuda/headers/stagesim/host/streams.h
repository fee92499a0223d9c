// Streams and events.
#pragma once

#include <stagesim/host/launches.h>

#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventRecordDefault 0
#define cudaEventRecordExternal 1
#define cudaEventWaitDefault 0
#define cudaEventWaitExternal 1

#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy
#define cudaStreamAttributePriority cudaLaunchAttributePriority

typedef void (*cudaHostFn_t)(void*);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void*);

__RUNTIME cudaError_t cudaStreamCreate(cudaStream_t*);
__RUNTIME cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned);
__RUNTIME cudaError_t cudaStreamCreateWithPriority(cudaStream_t*, unsigned, int);
__RUNTIME cudaError_t cudaStreamDestroy(cudaStream_t);
__RUNTIME cudaError_t cudaStreamGetFlags(cudaStream_t, unsigned*);
__RUNTIME cudaError_t cudaStreamGetPriority(cudaStream_t, int*);
__RUNTIME cudaError_t cudaStreamGetId(cudaStream_t, unsigned long long*);
__RUNTIME cudaError_t cudaStreamGetAttribute(cudaStream_t, cudaStreamAttrID, cudaStreamAttrValue*);
__RUNTIME cudaError_t cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue*);
__RUNTIME cudaError_t cudaDeviceGetStreamPriorityRange(int*, int*);
__RUNTIME cudaError_t cudaStreamSynchronize(cudaStream_t);
__RUNTIME cudaError_t cudaStreamQuery(cudaStream_t);
__RUNTIME cudaError_t cudaStreamAddCallback(cudaStream_t, cudaStreamCallback_t, void*, unsigned);
__RUNTIME cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void*);

__RUNTIME cudaError_t cudaEventCreate(cudaEvent_t*);
__RUNTIME cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned);
__RUNTIME cudaError_t cudaEventDestroy(cudaEvent_t);
__RUNTIME cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t __DEFAULT(0));
__RUNTIME cudaError_t cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t __DEFAULT(0), unsigned __DEFAULT(0));
__RUNTIME cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned __DEFAULT(0));
__RUNTIME cudaError_t cudaEventSynchronize(cudaEvent_t);
__RUNTIME cudaError_t cudaEventQuery(cudaEvent_t);
__RUNTIME cudaError_t cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);

#ifdef __cplusplus
__WRAPPER cudaError_t cudaEventCreate(cudaEvent_t* _event, unsigned _flags) {
    return cudaEventCreateWithFlags(_event, _flags);
}
#endif

/// Makes stream 0 mean `cudaStreamPerThread`, in the whole program.
__RUNTIME void __stagesim_use_per_thread_streams(void);

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(__CUDA_ARCH__)
__attribute__((constructor)) static void __stagesim_choose_default_stream(void) {
    __stagesim_use_per_thread_streams();
}
#endif
