#pragma once

#include "tools/runtime/opencl/objects/context.hpp"

namespace stagesim::tools::icd {

struct Sampler : ObjectWith<cl_sampler> {
    std::shared_ptr<Context> context;
    cl_bool is_normalized = CL_TRUE;
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode filter = CL_FILTER_NEAREST;
    Properties<cl_sampler_properties> properties;
    /// What a kernel is given.
    std::uint32_t bits = 0;
};

} // namespace stagesim::tools::icd
