#include "sim/checks/reach.hpp"

#include <utility>

namespace stagesim::sim::checks {

Reach& ReachLog::entry(std::uint32_t instruction, isa::ArrayId array) {
    if (instruction >= first_of_instruction_.size()) {
        first_of_instruction_.resize(instruction + 1, none);
    }
    std::uint32_t& first = first_of_instruction_[instruction];
    for (std::uint32_t position = first; position != none; position = next_[position]) {
        if (entries_[position].array == array) {
            return entries_[position];
        }
    }
    next_.push_back(std::exchange(first, entries_.size()));
    return entries_.emplace_back(Reach{.array = array, .instruction = instruction});
}

void ReachLog::add_all(const ReachLog& later) {
    for (const Reach& reach : later.entries_) {
        if (Reach& known = entry(reach.instruction, reach.array); reach.end > known.end) {
            known = reach;
        }
    }
}

void ReachLog::clear() {
    for (const Reach& reach : entries_) {
        first_of_instruction_[reach.instruction] = none;
    }
    entries_.clear();
    next_.clear();
}

} // namespace stagesim::sim::checks
