// The ways to launch a kernel.
#include "tools/runtime/cuda/core/launch.hpp"
#include "tools/runtime/cuda/core/modules.hpp"
#include "tools/runtime/cuda/core/streams.hpp"

#include <span>
#include <utility>

using namespace stagesim::tools::cudart;

namespace {

/// What stands between `<<<` and `>>>`.
struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;
    cudaStream_t stream = nullptr;
    stagesim::tools::protocol::Site site = 0;
};

/// Clang pushes the configuration, and calls a stub that pops it and calls `cudaLaunchKernel`.
struct Chevrons {
    /// The expression for an argument may launch a kernel too.
    std::vector<Configuration> pushed;
    stagesim::tools::protocol::Site popped_site = 0;
};

void apply(const cudaLaunchAttribute& attribute, Launch& launch) {
    if (attribute.id == cudaLaunchAttributeCooperative) {
        launch.is_cooperative = attribute.val.cooperative != 0;
    } else if (attribute.id == cudaLaunchAttributeClusterDimension) {
        const auto& cluster = attribute.val.clusterDim;
        launch.cluster = {cluster.x, cluster.y, cluster.z};
    } else if (attribute.id == cudaLaunchAttributeProgrammaticEvent) {
        refuse("a launch with cudaLaunchAttributeProgrammaticEvent");
    } else if (attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization &&
               attribute.val.programmaticStreamSerializationAllowed != 0) {
        // Running it after the earlier kernel would hide their races.
        refuse("a launch with cudaLaunchAttributeProgrammaticStreamSerialization");
    }
}

Launch launch_of(const cudaLaunchConfig_t* configuration, const void* function) {
    const auto& [grid, block, shared_bytes, stream, attributes, attribute_count] = pointee(configuration);
    require(attributes != nullptr || attribute_count == 0, "the pointer to the attributes is null");
    Launch launch{function, grid, block, shared_bytes};
    for (const cudaLaunchAttribute& attribute : std::span(attributes, attribute_count)) {
        apply(attribute, launch);
    }
    return launch;
}

} // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    return query("<<<>>>", [&] {
        this_threads<Chevrons>().pushed.push_back({grid, block, shared_bytes, stream, site()});
    });
}

extern "C" [[gnu::visibility("default")]] unsigned
__cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
    auto& chevrons = this_threads<Chevrons>();
    // If the stub was called as a plain function, an empty grid makes its launch fail.
    Configuration configuration{.grid = dim3(0)};
    if (!chevrons.pushed.empty()) {
        configuration = chevrons.pushed.back();
        chevrons.pushed.pop_back();
    }
    *grid = configuration.grid;
    *block = configuration.block;
    *shared_bytes = configuration.shared_bytes;
    *stream = configuration.stream;
    chevrons.popped_site = configuration.site;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    const auto chevrons_site = std::exchange(this_threads<Chevrons>().popped_site, 0);
    return api(__func__, [&] {
        if (chevrons_site != 0) {
            Call::current().continue_chevrons(chevrons_site);
        }
        submit(stream_of(stream), launch_operation({function, grid, block, shared_bytes}, arguments));
    });
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    return api(__func__, [&] {
        Launch launch{function, grid, block, shared_bytes};
        launch.is_cooperative = true;
        submit(stream_of(stream), launch_operation(launch, arguments));
    });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* function,
                                void** arguments) {
    return api("cudaLaunchKernelEx", [&] {
        const Launch launch = launch_of(configuration, function);
        submit(stream_of(configuration->stream), launch_operation(launch, arguments));
    });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* configuration) {
    return api(__func__, [&] {
        const Launch launch = launch_of(configuration, function);
        const auto [x, y, z] = cluster_of(launch);
        const unsigned on_each = kernel_of(function).resident_blocks(
            launch.block.x * launch.block.y * launch.block.z, launch.dynamic_shared_bytes);
        pointee(clusters) = static_cast<int>(simulator().device().compute_units * on_each / (x * y * z));
    });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                                 const cudaLaunchConfig_t*) {
    return api(__func__, [&] { pointee(blocks) = static_cast<int>(kernel_of(function).largest_cluster()); });
}
