#pragma once

#include "tools/runtime/client/client.hpp"
#include "tools/runtime/opencl/calls/failure.hpp"

#include <functional>

namespace stagesim::tools::icd {

/// Connects at the first use.
client::Client& simulator();

/// A kind of handle.
struct Kind {
    const char* noun;
    /// The status of a call that is given a bad one.
    cl_int invalid;
    /// Whether the platform learns that the program uses a null one. The loader answers a call by itself if
    /// its first argument is null.
    bool null_use_is_seen = true;
};

/// One call of the API. A single lock is held throughout, and the program's callbacks run without it.
class Call {
public:
    /// How a program learns that the call failed, and so who judges whether it paid attention.
    struct Reporting {
        /// Programs call it to see what works, so a failure is no fault.
        bool is_probe = false;
        /// Set for a function that returns a handle or a pointer.
        const Kind* result = nullptr;
        /// Its `errcode_ret`.
        cl_int* status = nullptr;
    };

    /// Runs `body` as the function `name`, and returns the status. It throws nothing.
    static cl_int run(const char* name, const Reporting& reporting, const std::function<void()>& body);
    /// The call that this thread is in.
    static Call& current();

    protocol::Site site();

    /// Names a memory object that stays unwritten if the call fails.
    void will_write(protocol::Address address) { targets_.push_back(address); }
    const std::vector<protocol::Address>& targets() const { return targets_; }

    /// The program has passed a null handle. If an earlier call failed to make one, it overlooked that.
    /// Returns a clause that tells of that call, or else nothing.
    static std::string note_null(const Kind& kind);

    /// Runs one of the program's callbacks just before the call returns.
    void call_back(std::function<void()> callback) { callbacks_.push_back(std::move(callback)); }

    /// Lets other threads make calls until the condition holds.
    void wait_until(const std::function<bool()>& condition);
    /// Makes the waiting threads test their conditions again.
    static void wake_others();

private:
    explicit Call(const char* name);
    ~Call();

    void report(const Failure& failure, const Reporting& reporting);
    void excuse_earlier_failure(const Kind& result);
    void run_callbacks();

    const char* name_;
    std::unique_lock<std::mutex> lock_;
    /// The call whose callback made this one, if any.
    Call* outer_;
    protocol::Site site_ = 0;
    std::vector<protocol::Address> targets_;
    std::vector<std::function<void()>> callbacks_;
};

} // namespace stagesim::tools::icd
