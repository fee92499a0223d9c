#include "tools/runtime/cuda/core/launch.hpp"

#include "tools/runtime/cuda/core/errors.hpp"
#include "tools/runtime/cuda/core/modules.hpp"
#include "tools/runtime/cuda/core/streams.hpp"

#include <cstring>

namespace stagesim::tools::cudart {
namespace {

protocol::Sizes sizes_of(dim3 size) {
    return {size.x, size.y, size.z};
}

std::uint64_t volume(dim3 size) {
    return std::uint64_t{size.x} * size.y * size.z;
}

void require_within(const char* what, dim3 size, const protocol::Sizes& limits) {
    for (std::size_t axis = 0; axis < limits.size(); ++axis) {
        const std::uint64_t extent = sizes_of(size)[axis];
        if (extent == 0 || extent > limits[axis]) {
            fail(cudaErrorInvalidConfiguration, "the {} has {} in {}, and the device takes 1 to {}", what,
                 extent, "xyz"[axis], limits[axis]);
        }
    }
}

void require_possible_shape(const Launch& launch, const Kernel& kernel) {
    const protocol::DeviceDescription& device = simulator().device();
    require_within("grid", launch.grid, device.most_groups);
    if (volume(launch.block) > device.group_items) {
        fail(cudaErrorInvalidConfiguration, "a block has {} threads, and the device takes {}",
             volume(launch.block), device.group_items);
    }
    require_within("block", launch.block, {device.group_items, device.group_items, device.group_z});
    if (volume(launch.block) > kernel.most_threads()) {
        fail(cudaErrorInvalidValue, "a block has {} threads, and the kernel's __launch_bounds__ allow {}",
             volume(launch.block), kernel.most_threads());
    }
    if (launch.dynamic_shared_bytes > kernel.most_dynamic_shared_bytes()) {
        fail(cudaErrorInvalidValue,
             "a block asks for {} bytes of dynamic shared memory, and the kernel's "
             "cudaFuncAttributeMaxDynamicSharedMemorySize is {}",
             launch.dynamic_shared_bytes, kernel.most_dynamic_shared_bytes());
    }
}

void require_possible_cooperation(const Launch& launch, const Kernel& kernel) {
    if (!launch.is_cooperative) {
        if (kernel.description.needs_cooperative_launch) {
            fail(cudaErrorLaunchFailure,
                 "the kernel synchronises its grid, so it needs cudaLaunchCooperativeKernel");
        }
        return;
    }
    const std::uint64_t resident = std::uint64_t{simulator().device().compute_units} *
                                   kernel.resident_blocks(volume(launch.block), launch.dynamic_shared_bytes);
    if (volume(launch.grid) > resident) {
        fail(cudaErrorCooperativeLaunchTooLarge, "the grid has {} blocks, and the device holds {} at once",
             volume(launch.grid), resident);
    }
}

/// Replaces each pointer into mirrored memory by the mirror's address, and returns all pointers into
/// allocations. A struct may hold pointers too, so every aligned word is taken for one.
std::vector<Address> translate_pointers(std::vector<std::string>& arguments) {
    std::vector<Address> pointers;
    for (std::string& argument : arguments) {
        for (std::size_t offset = 0; offset + sizeof(Address) <= argument.size(); offset += sizeof(Address)) {
            Address word = 0;
            std::memcpy(&word, &argument[offset], sizeof word);
            if (const Location location = the<Allocations>().find(word); location.allocation != nullptr) {
                the<Allocations>().expose(*location.allocation);
                std::memcpy(&argument[offset], &location.address, sizeof word);
                pointers.push_back(location.address);
            }
        }
    }
    return pointers;
}

Done run_launch(const Command& command, const Launch& launch) {
    protocol::LaunchKernel request{.command = command,
                                   .kernel = kernel_of(launch.function).description.number,
                                   .local = sizes_of(launch.block),
                                   .dimensions = 1,
                                   .dynamic_local_bytes = launch.dynamic_shared_bytes,
                                   .is_cooperative = launch.is_cooperative,
                                   .cluster = *launch.cluster,
                                   .arguments = launch.arguments};
    for (unsigned axis = 0; axis < request.global.size(); ++axis) {
        request.global[axis] = sizes_of(launch.grid)[axis] * request.local[axis];
        request.dimensions = request.global[axis] > 1 ? axis + 1 : request.dimensions;
    }
    const std::vector<Address> pointers = translate_pointers(request.arguments);
    the<Allocations>().update_exposed_mirrors();
    const protocol::Launched launched = simulator().ask(request);
    if (!launched.refusal.empty()) {
        Failure failure(cudaErrorLaunchOutOfResources, launched.refusal);
        failure.unwritten = pointers;
        throw Failure(failure);
    }
    the<Allocations>().update_from_exposed_mirrors();
    hold_output(launched.printed);
    note_fault(launched.fault);
    return launched.done;
}

} // namespace

protocol::Sizes cluster_of(const Launch& launch) {
    const Kernel& kernel = kernel_of(launch.function);
    protocol::Sizes required = kernel.description.required_cluster_size;
    const bool has_requirement = required != protocol::Sizes{};
    std::ranges::replace(required, 0U, 1U);
    const protocol::Sizes cluster = launch.cluster.value_or(required);
    if (has_requirement && cluster != required) {
        fail(cudaErrorInvalidClusterSize, "the kernel requires clusters of {},{},{}", required[0],
             required[1], required[2]);
    }
    std::uint64_t blocks = 1;
    for (std::size_t axis = 0; axis < cluster.size(); ++axis) {
        if (cluster[axis] == 0 || sizes_of(launch.grid)[axis] % cluster[axis] != 0) {
            fail(cudaErrorInvalidClusterSize,
                 "the grid has {} in {}, which is no multiple of the cluster's {}",
                 sizes_of(launch.grid)[axis], "xyz"[axis], cluster[axis]);
        }
        blocks *= cluster[axis];
    }
    if (blocks > kernel.largest_cluster()) {
        fail(cudaErrorInvalidClusterSize, "a cluster has {} blocks, and the device takes {} of this kernel",
             blocks, kernel.largest_cluster());
    }
    return cluster;
}

Operation launch_operation(Launch launch, void* const* arguments) {
    const Kernel& kernel = kernel_of(launch.function);
    for (const protocol::ParameterDescription& parameter : kernel.description.parameters) {
        require(arguments != nullptr && *arguments != nullptr, "a pointer to a kernel's argument is null");
        launch.arguments.emplace_back(static_cast<const char*>(*arguments++), parameter.bytes);
    }
    try {
        require_possible_shape(launch, kernel);
        require_possible_cooperation(launch, kernel);
        launch.cluster = cluster_of(launch);
    } catch (Failure& failure) {
        failure.unwritten = translate_pointers(launch.arguments);
        throw;
    }
    const auto kept = std::make_shared<Launch>(std::move(launch));
    for (std::string& argument : kept->arguments) {
        kept->argument_pointers.push_back(argument.data());
    }
    return {cudaGraphNodeTypeKernel, [kept](const Command& command) { return run_launch(command, *kept); },
            kept};
}

} // namespace stagesim::tools::cudart
