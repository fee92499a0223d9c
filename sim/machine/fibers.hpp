#pragma once

#include <functional>
#include <memory>
#include <span>

namespace stagesim::sim::machine {

/// A fiber for each wavefront of a work-group, kept from one work-group to the next. They belong to the
/// thread that made them.
class Fibers {
public:
    /// A fiber that is resumed calls `body` with its number, and parks when that returns.
    Fibers(std::size_t count, std::function<void(std::size_t)> body);
    ~Fibers();
    Fibers(const Fibers&) = delete;
    Fibers& operator=(const Fibers&) = delete;

    /// Runs these fibers in turn, each until it parks, and passes on an exception from any of them.
    void resume(std::span<const std::uint32_t> numbers);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stagesim::sim::machine
