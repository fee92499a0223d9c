#pragma once

#include "tools/runtime/cuda/core/capture.hpp"

#include <optional>

namespace stagesim::tools::cudart {

struct Event {
    using Handle = cudaEvent_t;
    static constexpr const char* noun = "event";

    unsigned flags = cudaEventDefault;
    /// Its latest record, outside a capture.
    std::optional<Done> record;
    /// If the latest record was captured: by what, and the nodes that it stands for.
    std::shared_ptr<Capture> capture;
    std::vector<cudaGraphNode_t> nodes;

    Mark mark() const { return record ? record->mark : 0; }
};

Operation record_operation(cudaEvent_t event);
/// Waits for what the event's latest record is when the operation runs.
Operation wait_operation(cudaEvent_t event);

} // namespace stagesim::tools::cudart
