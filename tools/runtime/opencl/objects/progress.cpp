#include "tools/runtime/opencl/objects/progress.hpp"

#include <algorithm>
#include <filesystem>
#include <list>
#include <utility>

namespace stagesim::tools::icd {
namespace {

struct HeldJob {
    Job job;
    protocol::Site site = 0;
    std::vector<protocol::Address> targets;
    std::shared_ptr<Progress> progress;
};

/// In the order of their enqueueing, so a job can only wait for those before it.
std::list<HeldJob>& held_jobs() {
    static auto& jobs = *new std::list<HeldJob>;
    return jobs;
}

bool have_ended(const ProgressList& list) {
    return std::ranges::all_of(list, &Progress::has_ended);
}

bool is_ready(const Job& job) {
    return have_ended(job.wait_list) && have_ended(job.predecessors);
}

void append_marks(const ProgressList& list, std::vector<protocol::Mark>& marks) {
    for (const std::shared_ptr<Progress>& progress : list) {
        marks.push_back(progress->done.mark);
    }
}

void set_ended(Progress& progress, cl_int status) {
    progress.status = status;
    for (const std::function<void()>& observer : std::exchange(progress.observers, {})) {
        observer();
    }
}

void run_job(const Job& job, protocol::Site site, Progress& progress) {
    protocol::Command command{.site = site, .stream = job.stream};
    append_marks(job.wait_list, command.after);
    append_marks(job.predecessors, command.after);
    const bool is_cancelled = std::ranges::any_of(job.wait_list, &Progress::has_failed);
    progress.done = is_cancelled ? place_mark(command) : job.work(command);
    set_ended(progress, is_cancelled ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE);
}

/// The call that enqueued the job has long returned success, so a failure can only end its event.
void run_held_job(const HeldJob& held) {
    try {
        run_job(held.job, held.site, *held.progress);
    } catch (const Failure& failure) {
        simulator().ask(protocol::NoteFailure{.site = held.site,
                                              .status = status_name(failure.status),
                                              .cause = failure.cause,
                                              .returns_status = false,
                                              .unwritten = held.targets});
        set_ended(*held.progress, failure.status);
    }
}

bool is_only_thread() {
    std::error_code ignored;
    const std::filesystem::directory_iterator threads("/proc/self/task", ignored);
    return std::distance(threads, {}) == 1;
}

/// On a card the program would hang here.
[[noreturn]] void fail_endless_wait() {
    constexpr cl_int status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    const std::string cause = "it would wait forever, for a user event that no other thread is there to set";
    simulator().ask(protocol::NoteFailure{.site = Call::current().site(),
                                          .status = status_name(status),
                                          .cause = cause,
                                          .returns_status = false});
    // Their host memory may be gone by the time that the event is set.
    for (const HeldJob& held : std::exchange(held_jobs(), {})) {
        set_ended(*held.progress, status);
    }
    throw Failure{status, cause};
}

} // namespace

protocol::Done place_mark(const protocol::Command& command) {
    return simulator().ask(protocol::PlaceMark{command});
}

std::shared_ptr<Progress> start(Job job) {
    auto progress = std::make_shared<Progress>();
    Call& call = Call::current();
    if (is_ready(job)) {
        run_job(job, call.site(), *progress);
    } else {
        held_jobs().push_back({std::move(job), call.site(), call.targets(), progress});
    }
    return progress;
}

void end_user_event(Progress& progress, cl_int status) {
    set_ended(progress, status);
    for (auto held = held_jobs().begin(); held != held_jobs().end();) {
        if (is_ready(held->job)) {
            run_held_job(*held);
            held = held_jobs().erase(held);
        } else {
            ++held;
        }
    }
    Call::wake_others();
}

void wait_for(const ProgressList& awaited) {
    if (!have_ended(awaited) && is_only_thread()) {
        fail_endless_wait();
    }
    Call::current().wait_until([&] { return have_ended(awaited); });
    protocol::Wait wait;
    append_marks(awaited, wait.marks);
    simulator().ask(wait);
}

void require_success(const ProgressList& ended) {
    require(std::ranges::none_of(ended, &Progress::has_failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "an event that it waited for has failed");
}

} // namespace stagesim::tools::icd
