#include "sim/machine/decoding/executable.hpp"

#include <cstring>

namespace stagesim::sim::decoding {

Executable::Executable(const isa::Program& program) : program(program), instructions(isa::flatten(program)) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> keys;
    for (const isa::Instruction* instruction : instructions) {
        const isa::Location& place = program.locations[instruction->location];
        line_keys_.push_back(keys.try_emplace({place.file, place.line}, keys.size()).first->second);
    }
}

const Code& Executable::code(unsigned lanes) const {
    return decoded_.try_emplace(lanes_to_cover(first_lanes(lanes)), program, lanes).first->second;
}

std::vector<Code::Line> bind_constants(const Code& code, const launch::Invocation& invocation,
                                       const launch::AddressSpace& space) {
    std::vector<Code::Line> lines(code.constant_bytes / sizeof(Code::Line));
    for (const auto& [value, slot] : code.constants) {
        std::uint64_t bits = value.is_immediate() ? value.bits : invocation.arguments[value.bits].bits;
        bits = value.type == isa::Type::pointer ? space.relocate(bits) : bits & isa::value_mask(value.type);
        std::byte* const lanes = reinterpret_cast<std::byte*>(lines.data()) + slot.offset;
        const std::size_t lane_bytes = slot.is_wide ? sizeof(std::uint64_t) : sizeof(std::uint32_t);
        for (unsigned lane = 0; lane < code.padded_lanes; ++lane) {
            std::memcpy(lanes + lane * lane_bytes, &bits, lane_bytes);
        }
    }
    return lines;
}

} // namespace stagesim::sim::decoding
