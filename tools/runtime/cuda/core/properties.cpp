#include "tools/runtime/cuda/core/properties.hpp"

#include "isa/program/compute_capability.hpp"
#include "tools/runtime/cuda/core/modules.hpp"

#include <algorithm>
#include <climits>

namespace stagesim::tools::cudart {
namespace {

int clamped(std::uint64_t value) {
    return static_cast<int>(std::min<std::uint64_t>(value, INT_MAX));
}

template <std::size_t count>
void assign(int (&members)[count], const std::array<std::uint64_t, count>& values) {
    std::ranges::transform(values, members, clamped);
}

void describe_multiprocessors(const protocol::DeviceDescription& device, cudaDeviceProp& result) {
    // Code for a device that is not NVIDIA's is compiled as for Hopper.
    const unsigned capability =
        device.compute_capability != 0 ? device.compute_capability : isa::capability::hopper;
    result.major = clamped(capability / 10);
    result.minor = clamped(capability % 10);
    result.multiProcessorCount = clamped(device.compute_units);
    result.warpSize = clamped(device.wavefront_width);
    result.clockRate = static_cast<int>(device.clock_mhz * 1000);
    result.regsPerBlock = result.regsPerMultiprocessor = clamped(device.unit_registers);
    result.maxThreadsPerBlock = clamped(device.group_items);
    result.maxThreadsPerMultiProcessor = clamped(device.unit_wavefronts * device.wavefront_width);
    result.maxBlocksPerMultiProcessor = clamped(device.unit_groups);
    assign(result.maxThreadsDim, {device.group_items, device.group_items, device.group_z});
    assign(result.maxGridSize, device.most_groups);
    result.sharedMemPerBlock = default_shared_bytes();
    result.sharedMemPerBlockOptin = device.group_local_bytes;
    result.sharedMemPerMultiprocessor = device.unit_local_bytes;
    result.reservedSharedMemPerBlock = device.reserved_local_bytes;
}

void describe_memory(const protocol::DeviceDescription& device, cudaDeviceProp& result) {
    result.totalGlobalMem = device.memory_bytes;
    result.totalConstMem = device.constant_bytes;
    result.l2CacheSize = clamped(device.l2_bytes);
    result.persistingL2CacheMaxSize = result.l2CacheSize / 2;
    result.accessPolicyMaxWindowSize = result.l2CacheSize;
    // A device file has only the bandwidth. Programs compute that from these two, at two transfers a cycle.
    constexpr double transfers_per_kilohertz = 2000;
    result.memoryBusWidth = 5120;
    result.memoryClockRate = static_cast<int>(device.dram_gigabytes_per_second * 1e9 * CHAR_BIT /
                                              result.memoryBusWidth / transfers_per_kilohertz);
    result.memPitch = INT_MAX;
}

/// The limits in the CUDA Programming Guide's table of compute capabilities.
void describe_textures(cudaDeviceProp& result) {
    result.textureAlignment = result.surfaceAlignment = 512;
    result.texturePitchAlignment = 32;
    result.maxTexture1D = 131072;
    result.maxTexture1DLinear = 1 << 28;
    result.maxSurface1D = 32768;
    assign(result.maxTexture1DLayered, {32768, 2048});
    assign(result.maxTexture2D, {131072, 65536});
    assign(result.maxTexture2DLinear, {131072, 65000, 2097120});
    assign(result.maxTexture2DLayered, {32768, 32768, 2048});
    assign(result.maxTexture2DGather, {32768, 32768});
    assign(result.maxTexture3D, {16384, 16384, 16384});
    assign(result.maxSurface1DLayered, {32768, 2048});
    assign(result.maxSurface2D, {131072, 65536});
    assign(result.maxSurface2DLayered, {32768, 32768, 2048});
    assign(result.maxSurface3D, {16384, 16384, 16384});
}

cudaDeviceProp properties_of(const protocol::DeviceDescription& device) {
    cudaDeviceProp result{};
    const std::string& name = device.description.empty() ? device.name : device.description;
    name.copy(result.name, sizeof result.name - 1);
    device.name.copy(result.uuid.bytes, sizeof result.uuid.bytes);
    describe_multiprocessors(device, result);
    describe_memory(device, result);
    describe_textures(result);
    result.asyncEngineCount = 2;
    result.clusterLaunch = result.major * 10 >= static_cast<int>(isa::capability::hopper) ? 1 : 0;
    result.singleToDoublePrecisionPerfRatio = 2;
    for (int* const feature :
         {&result.deviceOverlap, &result.concurrentKernels, &result.streamPrioritiesSupported,
          &result.cooperativeLaunch, &result.computePreemptionSupported, &result.globalL1CacheSupported,
          &result.localL1CacheSupported, &result.unifiedAddressing, &result.canMapHostMemory,
          &result.managedMemory, &result.concurrentManagedAccess, &result.hostRegisterSupported,
          &result.hostRegisterReadOnlySupported, &result.memoryPoolsSupported}) {
        *feature = 1;
    }
    return result;
}

} // namespace

const cudaDeviceProp& device_properties() {
    static const cudaDeviceProp properties = properties_of(simulator().device());
    return properties;
}

void require_device(int device) {
    if (device != 0) {
        fail(cudaErrorInvalidDevice, "there is no device {}, only device 0", device);
    }
}

} // namespace stagesim::tools::cudart
