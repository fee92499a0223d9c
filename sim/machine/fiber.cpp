#include "sim/machine/fiber.hpp"

#include <boost/fiber/context.hpp>
#include <boost/fiber/fiber.hpp>
#include <boost/fiber/operations.hpp>
#include <boost/fiber/protected_fixedsize_stack.hpp>

#include <utility>

namespace stagesim::sim::machine {

using boost::fibers::context;

struct Fiber::State {
    /// Listeners and observers also run on this stack. Only the pages that are touched take memory.
    static constexpr std::size_t stack_bytes = std::size_t{256} << 10;

    std::function<void()> body;
    boost::fibers::fiber fiber;
    context* own_context = nullptr;
    std::exception_ptr failure;
    bool is_closing = false;

    void serve() {
        own_context = context::active();
        own_context->suspend();
        while (!is_closing) {
            try {
                body();
            } catch (...) {
                failure = std::current_exception();
            }
            if (!is_closing) {
                own_context->suspend();
            }
        }
    }
};

Fiber::Fiber(std::function<void()> body) : state_(std::make_unique<State>()) {
    state_->body = std::move(body);
    state_->fiber = boost::fibers::fiber(boost::fibers::launch::dispatch, std::allocator_arg,
                                         boost::fibers::protected_fixedsize_stack(State::stack_bytes),
                                         [state = state_.get()] { state->serve(); });
}

Fiber::~Fiber() {
    state_->is_closing = true;
    context::active()->schedule(state_->own_context);
    state_->fiber.join();
}

void Fiber::resume() {
    context* const caller = context::active();
    caller->schedule(state_->own_context);
    // The scheduler is first in, first out, so this returns once the fiber has suspended itself.
    caller->yield();
    if (state_->failure) {
        std::rethrow_exception(std::exchange(state_->failure, nullptr));
    }
}

bool Fiber::suspend() {
    if (!state_->is_closing) {
        state_->own_context->suspend();
    }
    return !state_->is_closing;
}

} // namespace stagesim::sim::machine
