#include "tools/runtime/cuda/core/call.hpp"

#include "tools/runtime/cuda/core/errors.hpp"

#include <cstdlib>
#include <utility>

namespace stagesim::tools::cudart {
namespace {

Call* innermost_call = nullptr;

} // namespace

client::Client& simulator() {
    static auto* const client = new client::Client(true);
    return *client;
}

void require(bool holds, const char* cause) {
    if (!holds) {
        throw Failure(cudaErrorInvalidValue, cause);
    }
}

void refuse(const std::string& feature) {
    simulator().ask(protocol::Refuse{site(), feature});
    // No reply comes, and the client ends the process when the simulator hangs up.
    std::abort();
}

Call::Call(const char* function)
    : lock_(the<std::recursive_mutex>()), function_(function), outer_(std::exchange(innermost_call, this)) {}

Call::~Call() {
    innermost_call = outer_;
}

Call& Call::current() {
    return *innermost_call;
}

protocol::Site Call::site() {
    if (site_ == 0) {
        site_ = simulator().site(function_);
    }
    return site_;
}

void Call::continue_chevrons(protocol::Site site) {
    site_ = site;
    returns_status_ = false;
}

std::uint64_t Call::report(const Failure& failure, const char* status) {
    if (failure.is_sticky) {
        return 0;
    }
    const protocol::NoteFailure note{
        site(),           status, failure.what(), returns_status_, failure.unwritten, failure.bad_address,
        failure.bad_bytes};
    return simulator().ask(note).number;
}

cudaError_t Call::end_with(const std::exception& error) {
    const auto* const known = dynamic_cast<const Failure*>(&error);
    const bool is_out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    const Failure failure =
        known != nullptr
            ? *known
            : Failure(is_out_of_memory ? cudaErrorMemoryAllocation : cudaErrorUnknown, error.what());
    set_last_error(failure.status, report(failure, cudaGetErrorName(failure.status)));
    return failure.status;
}

protocol::Site site() {
    return Call::current().site();
}

} // namespace stagesim::tools::cudart

void __stagesim_refuse(const char* function) {
    const stagesim::tools::cudart::Call call(function);
    stagesim::tools::cudart::refuse(function);
}
