#pragma once

#include "tools/runtime/cuda/core/errors.hpp"

#include <functional>
#include <memory>

namespace stagesim::tools::cudart {

struct Launch;

/// Work for the device. A stream runs it at once, and a graph keeps it and runs it at each launch.
struct Operation {
    cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
    std::function<Done(const Command&)> run;
    /// Set for a kernel.
    std::shared_ptr<Launch> launch;
    protocol::Site site = cudart::site();
};

inline Done place_mark(const Command& command) {
    return simulator().ask(protocol::PlaceMark{command});
}

/// After a kernel's fault a card runs nothing more. Events are still recorded, so that waiting for one
/// reveals the fault.
inline Done run_unless_faulted(const Operation& operation, const Command& command) {
    const bool is_skipped = has_faulted() && operation.type != cudaGraphNodeTypeEventRecord;
    return is_skipped ? place_mark(command) : operation.run(command);
}

inline Operation empty_operation(cudaGraphNodeType type = cudaGraphNodeTypeEmpty) {
    return {type, place_mark};
}

} // namespace stagesim::tools::cudart
