// The runtime's error codes.
#pragma once

#include <stagesim/host/declarations.h>

/// Each error's name, code and message.
#define __CUDA_ERRORS(_row) \
    _row(cudaSuccess, 0, "no error") \
    _row(cudaErrorInvalidValue, 1, "invalid argument") \
    _row(cudaErrorMemoryAllocation, 2, "out of memory") \
    _row(cudaErrorInitializationError, 3, "initialization error") \
    _row(cudaErrorCudartUnloading, 4, "driver shutting down") \
    _row(cudaErrorProfilerDisabled, 5, "profiler disabled while using external profiling tool") \
    _row(cudaErrorInvalidConfiguration, 9, "invalid configuration argument") \
    _row(cudaErrorInvalidPitchValue, 12, "invalid pitch argument") \
    _row(cudaErrorInvalidSymbol, 13, "invalid device symbol") \
    _row(cudaErrorInvalidHostPointer, 16, "invalid host pointer") \
    _row(cudaErrorInvalidDevicePointer, 17, "invalid device pointer") \
    _row(cudaErrorInvalidTexture, 18, "invalid texture reference") \
    _row(cudaErrorInvalidTextureBinding, 19, "texture is not bound to a pointer") \
    _row(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor") \
    _row(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy") \
    _row(cudaErrorAddressOfConstant, 22, "invalid address of constant") \
    _row(cudaErrorTextureFetchFailed, 23, "fetch from texture failed") \
    _row(cudaErrorTextureNotBound, 24, "cannot fetch from a texture that is not bound") \
    _row(cudaErrorSynchronizationError, 25, "incorrect use of __syncthreads()") \
    _row(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type") \
    _row(cudaErrorInvalidNormSetting, 27, \
         "read as normalized float not supported for 32-bit non float type") \
    _row(cudaErrorMixedDeviceExecution, 28, \
         "device emulation mode and device execution mode cannot be mixed") \
    _row(cudaErrorNotYetImplemented, 31, "feature not yet implemented") \
    _row(cudaErrorMemoryValueTooLarge, 32, "memory size or pointer value too large to fit in 32 bit") \
    _row(cudaErrorStubLibrary, 34, "CUDA driver is a stub library") \
    _row(cudaErrorInsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version") \
    _row(cudaErrorCallRequiresNewerDriver, 36, "API call is not supported in the installed CUDA driver") \
    _row(cudaErrorInvalidSurface, 37, "invalid surface symbol") \
    _row(cudaErrorDuplicateVariableName, 43, "duplicate global variable looked up by string name") \
    _row(cudaErrorDuplicateTextureName, 44, "duplicate texture looked up by string name") \
    _row(cudaErrorDuplicateSurfaceName, 45, "duplicate surface looked up by string name") \
    _row(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable") \
    _row(cudaErrorIncompatibleDriverContext, 49, "incompatible driver context") \
    _row(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured") \
    _row(cudaErrorPriorLaunchFailure, 53, "unspecified launch failure in prior launch") \
    _row(cudaErrorLaunchMaxDepthExceeded, 65, "launch would exceed maximum depth of nested launches") \
    _row(cudaErrorLaunchFileScopedTex, 66, \
         "launch failed because kernel uses unsupported, file-scoped textures") \
    _row(cudaErrorLaunchFileScopedSurf, 67, \
         "launch failed because kernel uses unsupported, file-scoped surfaces") \
    _row(cudaErrorSyncDepthExceeded, 68, \
         "cudaDeviceSynchronize failed because caller's grid depth is too great") \
    _row(cudaErrorLaunchPendingCountExceeded, 69, "launch failed because too many launches are pending") \
    _row(cudaErrorInvalidDeviceFunction, 98, "invalid device function") \
    _row(cudaErrorNoDevice, 100, "no CUDA-capable device is detected") \
    _row(cudaErrorInvalidDevice, 101, "invalid device ordinal") \
    _row(cudaErrorStartupFailure, 127, "internal startup failure in the CUDA runtime") \
    _row(cudaErrorInvalidKernelImage, 200, "device kernel image is invalid") \
    _row(cudaErrorDeviceUninitialized, 201, "invalid device context") \
    _row(cudaErrorMapBufferObjectFailed, 205, "mapping of buffer object failed") \
    _row(cudaErrorUnmapBufferObjectFailed, 206, "unmapping of buffer object failed") \
    _row(cudaErrorAlreadyMapped, 208, "resource already mapped") \
    _row(cudaErrorNoKernelImageForDevice, 209, "no kernel image is available for execution on the device") \
    _row(cudaErrorNotMapped, 211, "resource not mapped") \
    _row(cudaErrorECCUncorrectable, 214, "uncorrectable ECC error encountered") \
    _row(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture") \
    _row(cudaErrorDeviceAlreadyInUse, 216, "exclusive-thread device already in use by a different thread") \
    _row(cudaErrorPeerAccessUnsupported, 217, "peer access is not supported between these two devices") \
    _row(cudaErrorInvalidPtx, 218, "a PTX JIT compilation failed") \
    _row(cudaErrorUnsupportedPtxVersion, 222, \
         "the provided PTX was compiled with an unsupported toolchain.") \
    _row(cudaErrorInvalidSource, 300, "device kernel image is invalid") \
    _row(cudaErrorFileNotFound, 301, "file not found") \
    _row(cudaErrorSharedObjectSymbolNotFound, 302, "shared object symbol not found") \
    _row(cudaErrorSharedObjectInitFailed, 303, "shared object initialization failed") \
    _row(cudaErrorOperatingSystem, 304, "OS call failed or operation not supported on this OS") \
    _row(cudaErrorInvalidResourceHandle, 400, "invalid resource handle") \
    _row(cudaErrorIllegalState, 401, "the operation cannot be performed in the present state") \
    _row(cudaErrorSymbolNotFound, 500, "named symbol not found") \
    _row(cudaErrorNotReady, 600, "device not ready") \
    _row(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
    _row(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
    _row(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated") \
    _row(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled") \
    _row(cudaErrorPeerAccessNotEnabled, 705, "peer access has not been enabled") \
    _row(cudaErrorSetOnActiveProcess, 708, "cannot set while device is active in this process") \
    _row(cudaErrorContextIsDestroyed, 709, "context is destroyed") \
    _row(cudaErrorAssert, 710, "device-side assert triggered") \
    _row(cudaErrorTooManyPeers, 711, "peer mapping resources exhausted") \
    _row(cudaErrorHostMemoryAlreadyRegistered, 712, \
         "part or all of the requested memory range is already mapped") \
    _row(cudaErrorHostMemoryNotRegistered, 713, "pointer does not correspond to a registered memory region") \
    _row(cudaErrorHardwareStackError, 714, "hardware stack error") \
    _row(cudaErrorIllegalInstruction, 715, "an illegal instruction was encountered") \
    _row(cudaErrorMisalignedAddress, 716, "misaligned address") \
    _row(cudaErrorInvalidAddressSpace, 717, "operation not supported on global/shared address space") \
    _row(cudaErrorInvalidPc, 718, "invalid program counter") \
    _row(cudaErrorLaunchFailure, 719, "unspecified launch failure") \
    _row(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch") \
    _row(cudaErrorNotPermitted, 800, "operation not permitted") \
    _row(cudaErrorNotSupported, 801, "operation not supported") \
    _row(cudaErrorSystemNotReady, 802, "system not yet initialized") \
    _row(cudaErrorSystemDriverMismatch, 803, \
         "system has unsupported display driver / cuda driver combination") \
    _row(cudaErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing") \
    _row(cudaErrorStreamCaptureInvalidated, 901, "operation failed due to a previous error during capture") \
    _row(cudaErrorStreamCaptureMerge, 902, \
         "operation would result in a merge of separate capture sequences") \
    _row(cudaErrorStreamCaptureUnmatched, 903, "capture was not ended in the same stream as it began") \
    _row(cudaErrorStreamCaptureUnjoined, 904, "capturing stream has unjoined work") \
    _row(cudaErrorStreamCaptureIsolation, 905, "dependency created on uncaptured work in another stream") \
    _row(cudaErrorStreamCaptureImplicit, 906, \
         "operation would make the legacy stream depend on a capturing blocking stream") \
    _row(cudaErrorCapturedEvent, 907, \
         "operation not permitted on an event last recorded in a capturing stream") \
    _row(cudaErrorStreamCaptureWrongThread, 908, \
         "attempt to terminate a thread-local capture sequence from another thread") \
    _row(cudaErrorTimeout, 909, "wait operation timed out") \
    _row(cudaErrorGraphExecUpdateFailure, 910, "the graph update was not performed " \
         "because it included changes which violated " \
         "constraints specific to instantiated graph update") \
    _row(cudaErrorExternalDevice, 911, "an async error has occured in external entity outside of CUDA") \
    _row(cudaErrorInvalidClusterSize, 912, \
         "a kernel launch error has occurred due to cluster misconfiguration") \
    _row(cudaErrorUnknown, 999, "unknown error") \
    _row(cudaErrorApiFailureBase, 10000, "unspecified driver error")

#define __ENUMERATOR(_name, _code, _message) _name = _code,
typedef enum cudaError { __CUDA_ERRORS(__ENUMERATOR) } cudaError_t;
#undef __ENUMERATOR

__RUNTIME const char* cudaGetErrorName(cudaError_t);
__RUNTIME const char* cudaGetErrorString(cudaError_t);
__RUNTIME cudaError_t cudaGetLastError(void);
__RUNTIME cudaError_t cudaPeekAtLastError(void);
