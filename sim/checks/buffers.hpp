#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Holds the kernel to what the host said about its buffers: it reports writes of a read-only buffer and
/// reads of a write-only one, and notes the kernel's reach if the host left sizes open.
class BufferChecker : public Checker {
public:
    explicit BufferChecker(CheckerContext& context);

    void on(const MemoryAccess& event) {
        if (is_needed_) {
            note_access(event.access);
        }
    }
    void on(const ConstantRead& event) { note_access(event.access); }
    void on(const AccessRecorded& event);
    void on(const AccessReplayed& event) {
        if (is_needed_) {
            note_access(event.access);
        }
    }
    void on(const OperationStarted& event);
    void on(const MbarrierInitialized& event);
    void on(const OutOfBounds& event);

private:
    void note_access(const Access& access);
    void note_copy(const Operation& copy, const Operation::Side& side, AddressUse::Purpose purpose);
    void note_reach(isa::ArrayId array, const AddressUse& touch);
    void check_permission(isa::ArrayId array, const AddressUse& touch, std::uint64_t count);

    bool measures_reach_;
    bool is_needed_;
};

} // namespace stagesim::sim::checks
