#pragma once

#include "isa/program/program.hpp"

#include <vector>

namespace stagesim::sim::decoding {

/// Finds the accesses by which a pointer may enter or leave the device's memory, as a pointer or as an
/// integer. They matter only in a kernel that follows such pointers and has local or private arrays.
class StoredPointers {
public:
    explicit StoredPointers(const isa::Program& program);

    bool may_pass_through(const isa::Instruction& access) const;

private:
    bool may_load_pointer(const isa::Instruction& instruction) const;

    /// For each register, whether it is a pointer or an integer that becomes one.
    std::vector<bool> becomes_pointer_;
    bool matters_ = false;
};

} // namespace stagesim::sim::decoding
