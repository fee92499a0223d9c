#pragma once

#include "tools/runtime/opencl/objects/memory.hpp"

namespace stagesim::tools::icd {

/// One of the six types of image.
struct ImageShape {
    cl_mem_object_type type;
    /// In OpenCL C.
    std::string_view name;
    /// Without that of the layers.
    unsigned dimensions;
    bool has_layers;
    std::size_t longest_side;

    bool has_slices() const { return has_layers || dimensions == 3; }
};

/// Fails if the type is not an image's.
const ImageShape& shape_of(cl_mem_object_type type);

} // namespace stagesim::tools::icd
