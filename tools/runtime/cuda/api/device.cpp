// Choosing the device, asking about it, and its settings.
#include "tools/runtime/cuda/core/arrays.hpp"
#include "tools/runtime/cuda/core/errors.hpp"
#include "tools/runtime/cuda/core/events.hpp"
#include "tools/runtime/cuda/core/graph.hpp"
#include "tools/runtime/cuda/core/modules.hpp"
#include "tools/runtime/cuda/core/properties.hpp"

#include <cstdio>

using namespace stagesim::tools::cudart;

namespace {

/// The program can read back what it has set. None of it changes how kernels run.
struct DeviceSettings {
    unsigned flags = cudaDeviceScheduleAuto;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<cudaLimit, std::size_t> limits{
        {cudaLimitStackSize, 1024},          {cudaLimitPrintfFifoSize, 1 << 20},
        {cudaLimitMallocHeapSize, 8 << 20},  {cudaLimitDevRuntimePendingLaunchCount, 2048},
        {cudaLimitDevRuntimeSyncDepth, 2},   {cudaLimitMaxL2FetchGranularity, 64},
        {cudaLimitPersistingL2CacheSize, 0},
    };
};

std::size_t& limit_of(cudaLimit limit) {
    auto& limits = the<DeviceSettings>().limits;
    if (!limits.contains(limit)) {
        fail(cudaErrorUnsupportedLimit, "{} is no cudaLimit", static_cast<int>(limit));
    }
    return limits[limit];
}

int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
#define STAGESIM_PROPERTY(name, code, property)                                                              \
    case name:                                                                                               \
        return static_cast<int>(properties.property);
    switch (attribute) { __CUDA_DEVICE_ATTRIBUTES(STAGESIM_PROPERTY) }
#undef STAGESIM_PROPERTY
    fail(cudaErrorInvalidValue, "{} is no cudaDeviceAttr", static_cast<int>(attribute));
}

void synchronize_device() {
    require_no_capture();
    wait_for_device();
}

void reset_device() {
    forget_fault();
    wait_for_device();
    the<Allocations>().free_all();
    unload_modules();
    all<Array>().clear();
    all<Event>().clear();
    all<Executable>().clear();
    all<Stream>().clear();
    the<DeviceSettings>() = {};
}

void require_peer(int device) {
    fail(cudaErrorInvalidDevice, "device {} is no peer, since there is only one device", device);
}

} // namespace

cudaError_t cudaGetDeviceCount(int* count) {
    return query(__func__, [&] { pointee(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
    return query(__func__, [&] { pointee(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
    return query(__func__, [&] { require_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned, unsigned) {
    return query(__func__, [&] { require_device(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) {
    return query(__func__, [&] { pointee(device) = 0; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return query(__func__, [&] {
        require_device(device);
        pointee(properties) = device_properties();
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return query(__func__, [&] {
        require_device(device);
        pointee(value) = attribute_of(device_properties(), attribute);
    });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
    return query(__func__, [&] {
        require_device(device);
        require(text != nullptr && length > 0, "there is no room for the text");
        const cudaDeviceProp& properties = device_properties();
        std::snprintf(text, length, "%04x:%02x:%02x.0", properties.pciDomainID, properties.pciBusID,
                      properties.pciDeviceID);
    });
}

cudaError_t cudaDriverGetVersion(int* version) {
    return query(__func__, [&] { pointee(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return query(__func__, [&] { pointee(version) = CUDART_VERSION; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
    return query(__func__, [&] {
        require_device(device);
        require_device(peer);
        pointee(can_access) = 0;
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
    return api(__func__, [&] { require_peer(peer); });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return api(__func__, [&] { require_peer(peer); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return query(__func__, [&] { pointee(flags) = the<DeviceSettings>().flags | cudaDeviceMapHost; });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return query(__func__, [&] {
        require(flags <= cudaDeviceMask, "a flag is unknown");
        the<DeviceSettings>().flags = flags;
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return api(__func__, [&] { pointee(value) = limit_of(limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return api(__func__, [&] { limit_of(limit) = value; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return api(__func__, [&] { pointee(preference) = the<DeviceSettings>().cache; });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return api(__func__, [&] { the<DeviceSettings>().cache = preference; });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return api(__func__, [&] { pointee(banks) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) {
    return api(__func__, [] {});
}

cudaError_t cudaCtxResetPersistingL2Cache() {
    return api(__func__, [] {});
}

cudaError_t cudaDeviceSynchronize() {
    return api(__func__, synchronize_device);
}

cudaError_t cudaThreadSynchronize() {
    return api(__func__, synchronize_device);
}

cudaError_t cudaDeviceReset() {
    return query(__func__, reset_device);
}

cudaError_t cudaThreadExit() {
    return query(__func__, reset_device);
}
