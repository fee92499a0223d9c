#pragma once

#include "tools/runtime/opencl/calls/call.hpp"

#include <memory>

// A command goes to the simulator as soon as nothing holds it back, which only a user event can do.
namespace stagesim::tools::icd {

/// How far a command or a user event has come.
struct Progress {
    /// Negative after an error.
    cl_int status = CL_QUEUED;
    protocol::Done done;
    /// They are called once it has ended.
    std::vector<std::function<void()>> observers;

    bool has_ended() const { return status <= CL_COMPLETE; }
    bool has_failed() const { return status < CL_COMPLETE; }
};

using ProgressList = std::vector<std::shared_ptr<Progress>>;

/// Has the simulator carry out a command. It may throw a Failure.
using Work = std::function<protocol::Done(const protocol::Command&)>;

/// The work of a command that only orders others.
protocol::Done place_mark(const protocol::Command& command);

struct Job {
    std::uint64_t stream = 0;
    /// The job fails if one of these does.
    ProgressList wait_list;
    /// What its queue puts before it.
    ProgressList predecessors;
    Work work;
};

/// Runs the job now if it can, and else holds it back.
std::shared_ptr<Progress> start(Job job);

/// Ends a user event, and runs the jobs that this frees.
void end_user_event(Progress& progress, cl_int status);

/// Blocks until all have ended, and tells the simulator that the host knows so.
void wait_for(const ProgressList& awaited);

/// Fails if any of them has.
void require_success(const ProgressList& ended);

} // namespace stagesim::tools::icd
