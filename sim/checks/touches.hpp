#pragma once

#include "sim/checks/checker.hpp"
#include "sim/memory/touch_log.hpp"

namespace stagesim::sim::checks {

/// Fills the invocation's TouchLog, if it has one. Races between launches are judged from those logs.
class TouchRecorder : public Checker {
public:
    explicit TouchRecorder(CheckerContext& context)
        : Checker(context), touches_(launch_.invocation.touches) {}

    void on(const MemoryAccess& event) {
        if (touches_ != nullptr) {
            note(event.access);
        }
    }
    void on(const ConstantRead& event) {
        if (touches_ != nullptr) {
            note(event.access);
        }
    }
    void on(const OperationStarted& event);

private:
    void note(const Access& access);
    /// Its `bytes` are null for local and private memory.
    TouchLog::Pen pen_for(std::uint32_t instruction, isa::ArrayId array, Touch touch);

    struct LastUse {
        isa::ArrayId array = launch::AddressSpace::none;
        TouchLog::Pen pen;
    };

    TouchLog* touches_;
    /// For each instruction. Most touch one array only.
    std::vector<LastUse> last_uses_;
};

} // namespace stagesim::sim::checks
