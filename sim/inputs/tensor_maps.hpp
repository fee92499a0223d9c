#pragma once

#include "isa/program/tensor_map.hpp"
#include "sim/inputs/slots.hpp"

namespace stagesim::sim::inputs {

struct TensorArgument {
    /// Its address is not set yet.
    isa::TensorMap map;
    /// The slot of the tensor.
    std::size_t buffer = 0;
};

/// Reads each argument such as "tensor:in,dims=64:64,box=32:8", and puts one for zeros in its place. The
/// result is by slot.
std::map<std::size_t, TensorArgument> take_tensor_maps(const isa::Program& program, Slots& slots,
                                                       Arguments& arguments);

} // namespace stagesim::sim::inputs
