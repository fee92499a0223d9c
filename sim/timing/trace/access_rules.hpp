#pragma once

#include "isa/program/instruction.hpp"
#include "sim/timing/devices/device.hpp"

#include <span>

// What one wavefront's access costs, from its addresses alone.
namespace stagesim::sim::trace {

struct LaneAccess {
    /// For each lane, its byte address in local or global memory.
    std::span<const std::uint64_t> addresses;
    /// The mask of the lanes that take part.
    std::uint64_t lanes = 0;
    /// The size of each lane's access.
    unsigned bytes = 4;
};

/// Of the active lanes, those whose addresses count: the first few for `ldmatrix`, and one for an aggregated
/// atomic.
std::uint64_t served_lanes(const isa::Instruction& access, std::uint64_t active);

/// An atomic load or store costs what a plain one does.
isa::Opcode access_kind(const isa::Instruction& access);

struct BankRules {
    enum class Wide : std::uint8_t { fewer_lanes, word_by_word, paired_lanes };

    explicit BankRules(const devices::Device& device);

    unsigned bank_of(std::uint64_t address) const { return address / bank_bytes % banks; }

    unsigned banks;
    unsigned bank_bytes;
    unsigned window_lanes;
    Wide wide;
    bool broadcasts_one_word;
};

/// Lanes on one word share a pass, unless they are atomics, which take turns.
enum class BankUse : std::uint8_t { load, store, atomic };

/// How an instruction goes through the banks.
struct Banking {
    BankUse use = BankUse::load;
    /// An atomic that the banks lack is a loop, which takes every pass this often.
    unsigned repeats = 1;
};

Banking banking_of(const devices::Device& device, const isa::Instruction& access, bool is_result_used);

struct Passes {
    unsigned count = 0;
    /// The passes that the access would take without bank conflicts.
    unsigned ideal = 0;
};

Passes bank_passes(const BankRules& rules, const LaneAccess& access, BankUse use);

/// Some lanes, and the word or the stretch of memory that serves them.
struct Service {
    std::uint64_t address = 0;
    unsigned bytes = 0;
    std::uint64_t lanes = 0;
};

struct Pass {
    /// At most one for each bank.
    std::vector<Service> words;
    /// It would not be needed without conflicts.
    bool is_extra = false;
};

/// The passes that `bank_passes` counts, for a picture.
std::vector<Pass> list_passes(const BankRules& rules, const LaneAccess& access, BankUse use);

struct CoalescingRules {
    explicit CoalescingRules(const devices::Device& device);

    bool needs_lane_order;
    unsigned window_lanes;
    unsigned transaction_bytes;
    unsigned line_bytes;
};

/// What is asked of one line of global memory.
struct Request {
    /// The address divided by the size of a line.
    std::uint64_t line = 0;
    /// A bit for each `transaction_bytes` of the line.
    std::uint32_t sectors = 0;
    /// The distinct bytes that the lanes touch.
    std::uint16_t bytes = 0;
    /// How often atomics would have to visit a sector: lanes on one address take turns.
    std::uint16_t rounds = 0;

    bool operator==(const Request&) const = default;
};

struct Transactions {
    unsigned count = 0;
    /// The transactions that the distinct bytes would take if they were contiguous and aligned.
    unsigned ideal = 0;
};

/// Appends one request for each line that the access touches, and returns its transaction counts.
Transactions coalesce(const CoalescingRules& rules, const LaneAccess& access, std::vector<Request>& requests);

/// The transactions that `coalesce` counts, for a picture.
std::vector<Service> list_transactions(const CoalescingRules& rules, const LaneAccess& access);

struct StridedRange {
    std::uint64_t address = 0;
    unsigned piece_bytes = 0;
    std::uint64_t pieces = 1;
    std::uint64_t stride = 0;
};

/// Appends the requests of a copy engine.
void request_range(const CoalescingRules& rules, const StridedRange& range, std::vector<Request>& requests);

} // namespace stagesim::sim::trace
