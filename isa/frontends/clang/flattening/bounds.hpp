#pragma once

#include "isa/program/instruction.hpp"

#include <optional>
#include <vector>

namespace llvm {
class Instruction;
class LoadInst;
class Value;
} // namespace llvm

namespace stagesim::isa::flattening {

/// A Bound whose start is still one of LLVM's values.
struct SourceBound {
    Bound bound;
    const llvm::Value* start = nullptr;
    /// How far past the start the access begins, if that is a constant.
    std::optional<std::int64_t> distance;
};

/// The rows, member arrays and vectors through which the source reached a pointer that `user` accesses, the
/// innermost first. Those that the access is sure to keep are left out.
std::vector<SourceBound> bounds_of(const llvm::Value& pointer, const llvm::Instruction& user);

/// Notes that an access touches some components of the vector that `whole` loaded.
void mark_as_part_of(llvm::Instruction& access, const llvm::LoadInst& whole);

} // namespace stagesim::isa::flattening
