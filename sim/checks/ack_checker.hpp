#pragma once

#include "sim/checks/fault_log.hpp"
#include "sim/memory/group_memory.hpp"

#include <set>

namespace stagesim::sim::checks {

/// Follows one work-group's writes until they are acknowledged, for kernels that place `wait_ack` by hand.
class AckChecker {
public:
    AckChecker(const Subject& subject, FaultLog& log, unsigned wavefront_width);

    void begin_group(std::uint64_t group);
    void barrier();
    void wait_ack(std::uint32_t instruction, std::uint32_t first_item);
    /// Comes before the memory changes.
    void write(const Access& access, const Region& region);
    /// Reports one lane's read of unacknowledged bytes, and puts their stale values into `bytes`. Tells
    /// whether there were any.
    bool read(const Access& access, unsigned lane, std::span<std::byte> bytes);

    /// The `wait_ack` instructions that some read has relied on, over all work-groups so far.
    const std::set<std::uint32_t>& relied_on() const { return relied_on_; }

private:
    struct WrittenByte {
        /// Barriers before the write, counted from 1; 0 for a byte that was never written.
        std::uint32_t epoch = 0;
        /// The wavefront's waits before the write: the next one acknowledges it.
        std::uint32_t wait = 0;
        std::uint32_t instruction = 0;
        std::uint16_t item = 0;
        std::byte stale{};
    };

    struct Waits {
        std::vector<std::uint32_t> instructions;
        std::size_t before_last_barrier = 0;
    };

    static constexpr std::uint64_t block_bytes = 64;

    WrittenByte& byte_at(std::uint64_t address);
    Waits& waits_of(std::uint32_t item) { return waits_[item / wavefront_width_]; }
    void report(const Access& access, unsigned lane, const WrittenByte& written);

    const Subject& subject_;
    FaultLog& log_;
    unsigned wavefront_width_;
    std::uint64_t group_ = 0;
    std::uint32_t epoch_ = 1;
    std::vector<Waits> waits_;
    std::unordered_map<std::uint64_t, std::array<WrittenByte, block_bytes>> blocks_;
    std::set<std::uint32_t> relied_on_;
};

} // namespace stagesim::sim::checks
