#pragma once

#include "tools/runtime/opencl/objects/context.hpp"
#include "tools/runtime/opencl/objects/progress.hpp"

namespace stagesim::tools::icd {

class Queue : public ObjectWith<cl_command_queue> {
public:
    /// What a command has to do with the others of an out-of-order queue.
    struct Ordering {
        bool follows_all = false;
        bool precedes_all = false;
    };

    std::shared_ptr<Progress> add(ProgressList wait_list, Work work, Ordering ordering);
    void finish();

    std::shared_ptr<Context> context;
    cl_command_queue_properties flags = 0;
    Properties<cl_queue_properties> properties;

private:
    static std::uint64_t new_stream();

    std::uint64_t stream_ = new_stream();
    /// What each new command follows: the latest barrier, or in an in-order queue the latest command.
    ProgressList barrier_;
    /// Once these have ended, all the queue's commands have.
    ProgressList latest_;
};

} // namespace stagesim::tools::icd
