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
    void on(const AccessRecorded& event) {
        if (touches_ != nullptr && is_noted(event.access)) {
            event.needs.ask_for(Attention::each_access);
        }
    }
    void on(const AccessReplayed& event) {
        if (touches_ != nullptr && is_noted(event.access)) {
            note(event.access);
        }
    }
    void on(const OperationStarted& event);

private:
    /// Loads from constant memory are told only while the reach is measured.
    bool is_noted(const Access& access) const {
        const launch::BoundArray& array = launch_.space[access.array];
        return array.allocation != nullptr &&
               (array.space == isa::Space::global || group_.options.measures_reach ||
                !isa::is_access(*launch_.instructions[access.instruction]));
    }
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
