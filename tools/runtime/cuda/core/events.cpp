#include "tools/runtime/cuda/core/events.hpp"

namespace stagesim::tools::cudart {

Operation record_operation(cudaEvent_t event) {
    all<Event>().at(event);
    return {cudaGraphNodeTypeEventRecord, [event](const Command& command) {
                Event& recorded = all<Event>().at(event);
                recorded = {recorded.flags, place_mark(command)};
                return *recorded.record;
            }};
}

Operation wait_operation(cudaEvent_t event) {
    all<Event>().at(event);
    return {cudaGraphNodeTypeWaitEvent, [event](Command command) {
                command.after.push_back(all<Event>().at(event).mark());
                return place_mark(command);
            }};
}

} // namespace stagesim::tools::cudart
