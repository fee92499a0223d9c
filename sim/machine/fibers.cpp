#include "sim/machine/fibers.hpp"

#include <boost/fiber/context.hpp>
#include <boost/fiber/fiber.hpp>
#include <boost/fiber/operations.hpp>
#include <utility>
#include <vector>

namespace stagesim::sim::machine {

using boost::fibers::context;

struct Fibers::State {
    std::function<void(std::size_t)> body;
    std::vector<boost::fibers::fiber> fibers;
    std::vector<context*> contexts;
    std::exception_ptr failure;
    bool is_closing = false;

    void serve(std::size_t number) {
        context* const self = context::active();
        contexts[number] = self;
        for (self->suspend(); !is_closing; self->suspend()) {
            try {
                body(number);
            } catch (...) {
                failure = std::current_exception();
            }
        }
    }
};

Fibers::Fibers(std::size_t count, std::function<void(std::size_t)> body) : state_(std::make_unique<State>()) {
    state_->body = std::move(body);
    state_->contexts.resize(count);
    for (std::size_t number = 0; number < count; ++number) {
        state_->fibers.emplace_back([state = state_.get(), number] { state->serve(number); });
    }
    boost::this_fiber::yield();
}

Fibers::~Fibers() {
    state_->is_closing = true;
    for (context* const fiber : state_->contexts) {
        context::active()->schedule(fiber);
    }
    for (boost::fibers::fiber& fiber : state_->fibers) {
        fiber.join();
    }
}

void Fibers::resume(std::span<const std::uint32_t> numbers) {
    context* const caller = context::active();
    for (const std::uint32_t number : numbers) {
        caller->schedule(state_->contexts[number]);
    }
    // The scheduler is first in, first out, so this returns when all of them have parked.
    caller->yield();
    if (state_->failure) {
        std::rethrow_exception(std::exchange(state_->failure, nullptr));
    }
}

} // namespace stagesim::sim::machine
