#pragma once

#include "sim/machine/events.hpp"

#include <unordered_map>

namespace stagesim::sim::machine {

class WorkGroup;

/// On an RV730, loads and stores take different paths to memory, so a read can overtake a write that has not
/// been acknowledged. This remembers what such a read would get.
class UnacknowledgedWrites {
public:
    explicit UnacknowledgedWrites(WorkGroup& group) : group_(group) {}

    void reset();
    void add(const Operation& write);
    void acknowledge(const Wait& wait);
    void pass_barrier();

    /// Replaces the unacknowledged bytes of one lane's read with their old values. Returns whether there were
    /// any.
    bool overtake(const AddressUse& read, std::span<std::byte> bytes);

private:
    struct WrittenByte {
        /// One more than the number of barriers before the write; 0 for a byte that was never written.
        std::uint32_t epoch = 0;
        /// How many `wait_ack`s the wavefront executed before the write. The next one acknowledges it.
        std::uint32_t wait = 0;
        std::uint32_t instruction = 0;
        std::uint16_t item = 0;
        std::byte stale{};
    };

    /// The `wait_ack` instructions that one wavefront has executed.
    struct Waits {
        std::vector<std::uint32_t> instructions;
        std::size_t before_last_barrier = 0;
    };

    static constexpr std::uint64_t block_bytes = 64;

    WrittenByte& byte_at(std::uint64_t address) {
        return blocks_[address / block_bytes][address % block_bytes];
    }
    Waits& waits_of(std::uint32_t item);

    WorkGroup& group_;
    std::uint32_t epoch_ = 1;
    std::vector<Waits> waits_;
    std::unordered_map<std::uint64_t, std::array<WrittenByte, block_bytes>> blocks_;
};

} // namespace stagesim::sim::machine
