#pragma once

#include "tools/runtime/cuda/core/allocations.hpp"
#include "tools/runtime/cuda/core/transfers.hpp"

namespace stagesim::tools::cudart {

/// Fails unless the format has 1, 2 or 4 equal channels of a size that exists.
unsigned texel_bytes(const cudaChannelFormatDesc& format);

/// A CUDA array. Its texels lie in rows and slices without gaps.
struct Array {
    using Handle = cudaArray_const_t;
    static constexpr const char* noun = "array";

    cudaChannelFormatDesc format{};
    /// In texels, with 0 for a dimension that it lacks. Layers count as depth.
    cudaExtent extent{};
    unsigned flags = 0;
    Allocation* allocation = nullptr;

    /// All of its texels, without their address.
    protocol::Box shape() const;
    /// Here x and the width count bytes. Fails if the part reaches past an edge.
    protocol::Box part(cudaPos start, cudaExtent size) const;
};

Transfer transfer_of(const cudaMemcpy3DParms& parameters);
/// Here too x and the width count bytes.
protocol::Box part_of(const cudaPitchedPtr& memory, cudaPos start, cudaExtent size);

} // namespace stagesim::tools::cudart
