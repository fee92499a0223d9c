#include "tools/runtime/opencl/calls/call.hpp"

#include <condition_variable>
#include <map>
#include <optional>
#include <utility>

namespace stagesim::tools::icd {
namespace {

/// The latest call that returned null in place of a handle of some kind.
struct NullResult {
    std::string explanation;
    /// Held back until the program uses a null handle, since it may have tested the one that it got.
    std::optional<protocol::NoteFailure> withheld;
    /// Its number, if the simulator knows of it already.
    std::optional<std::uint64_t> noted;
};

struct SharedByCalls {
    std::mutex mutex;
    std::condition_variable progress;
    std::map<const Kind*, NullResult> null_results;
};

SharedByCalls& shared_by_calls() {
    // It is never destroyed, since programs call the API from static destructors.
    static auto& shared = *new SharedByCalls;
    return shared;
}

thread_local Call* innermost_call = nullptr;

std::optional<Failure> failure_of(const std::function<void()>& body) {
    try {
        body();
        return std::nullopt;
    } catch (const Failure& failure) {
        return failure;
    } catch (const std::exception& problem) {
        return Failure{CL_OUT_OF_HOST_MEMORY, problem.what()};
    }
}

} // namespace

client::Client& simulator() {
    static auto& connection = *new client::Client(/*is_cuda=*/false);
    return connection;
}

Call::Call(const char* name)
    : name_(name), lock_(shared_by_calls().mutex), outer_(std::exchange(innermost_call, this)) {}

Call::~Call() {
    innermost_call = outer_;
}

cl_int Call::run(const char* name, const Reporting& reporting, const std::function<void()>& body) {
    Call call(name);
    const std::optional<Failure> failure = failure_of(body);
    if (failure) {
        failure_of([&] { call.report(*failure, reporting); });
    } else if (reporting.result != nullptr) {
        failure_of([&] { call.excuse_earlier_failure(*reporting.result); });
    }
    const cl_int status = failure ? failure->status : CL_SUCCESS;
    if (reporting.status != nullptr) {
        *reporting.status = status;
    }
    call.run_callbacks();
    return status;
}

Call& Call::current() {
    return *innermost_call;
}

protocol::Site Call::site() {
    if (site_ == 0) {
        site_ = simulator().site(name_);
    }
    return site_;
}

void Call::report(const Failure& failure, const Reporting& reporting) {
    const bool misuses_memory = failure.bad_address != 0;
    if (reporting.is_probe && !misuses_memory) {
        return;
    }
    const protocol::NoteFailure note{.site = site(),
                                     .status = status_name(failure.status),
                                     .cause = failure.cause,
                                     .returns_status =
                                         reporting.result == nullptr || reporting.status != nullptr,
                                     .unwritten = targets_,
                                     .bad_address = failure.bad_address,
                                     .bad_bytes = failure.bad_bytes};
    if (reporting.result == nullptr || misuses_memory) {
        simulator().ask(note);
        return;
    }
    NullResult& result = shared_by_calls().null_results[reporting.result];
    result = {fmt::format(", after {} failed with {}: {}", name_, note.status, note.cause)};
    if (reporting.status != nullptr) {
        return;
    }
    if (reporting.result->null_use_is_seen) {
        result.withheld = note;
    } else {
        result.noted = simulator().ask(note).number;
    }
}

/// A program that tries again has seen the null.
void Call::excuse_earlier_failure(const Kind& result) {
    if (const auto noted = std::exchange(shared_by_calls().null_results[&result].noted, std::nullopt)) {
        simulator().ask(protocol::NoteHandled{site(), *noted});
    }
}

std::string Call::note_null(const Kind& kind) {
    NullResult& result = shared_by_calls().null_results[&kind];
    if (const auto withheld = std::exchange(result.withheld, std::nullopt)) {
        simulator().ask(*withheld);
    }
    return result.explanation;
}

void Call::run_callbacks() {
    while (!callbacks_.empty()) {
        // A callback may keep an object alive, so it is destroyed under the lock.
        const std::vector<std::function<void()>> due = std::exchange(callbacks_, {});
        lock_.unlock();
        for (const std::function<void()>& callback : due) {
            callback();
        }
        lock_.lock();
    }
}

void Call::wait_until(const std::function<bool()>& condition) {
    shared_by_calls().progress.wait(lock_, condition);
}

void Call::wake_others() {
    shared_by_calls().progress.notify_all();
}

} // namespace stagesim::tools::icd
