#pragma once

#include "sim/launch/address_space.hpp"
#include "sim/machine/decoding/code.hpp"

namespace stagesim::sim::decoding {

/// A program with the derived data that all its launches share. The program must outlive this object.
class Executable {
public:
    /// Implicit, so that a program that runs only once can be passed as it is.
    Executable(const isa::Program& program);

    const isa::Program& program;
    /// The program's instructions, in the order of isa::flatten.
    const std::vector<const isa::Instruction*> instructions;

    /// A number for the instruction's file and line, which all instructions of that line share.
    std::uint32_t line_key(std::uint32_t instruction) const { return line_keys_[instruction]; }

    /// Decodes the program the first time that wavefronts of this many lanes are asked for. Not thread-safe.
    const Code& code(unsigned lanes) const;

private:
    std::vector<std::uint32_t> line_keys_;
    /// The decoded programs, keyed by Code::padded_lanes.
    mutable std::map<unsigned, Code> decoded_;
};

/// The contents of the code's constant slots in one launch. Constant addresses are relocated here.
std::vector<Code::Line> bind_constants(const Code& code, const launch::Invocation& invocation,
                                       const launch::AddressSpace& space);

} // namespace stagesim::sim::decoding
