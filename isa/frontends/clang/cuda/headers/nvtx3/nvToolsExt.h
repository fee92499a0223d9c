// NVTX marks ranges for NVIDIA's profilers. Here its calls do nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
    NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE, NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
    NVTX_PAYLOAD_UNKNOWN, NVTX_PAYLOAD_TYPE_UNSIGNED_INT64, NVTX_PAYLOAD_TYPE_INT64, NVTX_PAYLOAD_TYPE_DOUBLE
} nvtxPayloadType_t;

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union { uint64_t ullValue; int64_t llValue; double dValue; } payload;
    int32_t messageType;
    union { const char* ascii; const wchar_t* unicode; nvtxStringHandle_t registered; } message;
} nvtxEventAttributes_t;

// The attribute lets a C function take any arguments.
#define __IGNORED(_Result, _name)                                                                            \
    static inline __attribute__((overloadable)) _Result _name(...) { return (_Result)0; }

__IGNORED(void, nvtxInitialize) __IGNORED(void, nvtxMarkA) __IGNORED(void, nvtxMarkEx)
__IGNORED(int, nvtxRangePushA) __IGNORED(int, nvtxRangePushEx) __IGNORED(int, nvtxRangePop)
__IGNORED(nvtxRangeId_t, nvtxRangeStartA) __IGNORED(nvtxRangeId_t, nvtxRangeStartEx) __IGNORED(void, nvtxRangeEnd)
__IGNORED(nvtxDomainHandle_t, nvtxDomainCreateA) __IGNORED(void, nvtxDomainDestroy)
__IGNORED(int, nvtxDomainRangePushEx) __IGNORED(int, nvtxDomainRangePop) __IGNORED(void, nvtxDomainMarkEx)
__IGNORED(nvtxStringHandle_t, nvtxDomainRegisterStringA)
__IGNORED(void, nvtxNameCategoryA) __IGNORED(void, nvtxNameOsThreadA) __IGNORED(void, nvtxNameCudaDeviceA)
__IGNORED(void, nvtxNameCudaStreamA) __IGNORED(void, nvtxNameCudaEventA)

#undef __IGNORED

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA
