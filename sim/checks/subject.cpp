#include "sim/checks/subject.hpp"

#include <fmt/format.h>
#include <map>

namespace stagesim::sim::checks {
namespace {

std::string position_text(std::uint64_t linear, const Extent& extent) {
    const auto [x, y, z] = coordinates(linear, extent);
    if (extent.z > 1) {
        return fmt::format("({},{},{})", x, y, z);
    }
    return extent.y > 1 ? fmt::format("({},{})", x, y) : std::to_string(x);
}

} // namespace

std::array<std::uint64_t, 3> coordinates(std::uint64_t linear, const Extent& extent) {
    return {linear % extent.x, linear / extent.x % extent.y, linear / extent.x / extent.y};
}

Subject::Subject(const isa::Program& program, const launch::Invocation& invocation)
    : program(program), invocation(invocation), instructions(isa::flatten(program)) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> keys;
    for (const isa::Instruction* instruction : instructions) {
        const isa::Location& place = program.locations[instruction->location];
        line_keys_.push_back(keys.try_emplace({place.file, place.line}, keys.size()).first->second);
    }
}

std::uint32_t Subject::line(std::uint32_t instruction) const {
    return program.locations[instructions[instruction]->location].line;
}

FindingLocation Subject::location(isa::LocationId place, std::string role) const {
    const isa::Location& where = program.locations[place];
    return {where.file < program.files.size() ? program.files[where.file].path : "", where.line,
            std::move(role), std::string(isa::source_line(program, where))};
}

std::string Subject::item_name(std::uint32_t item) const {
    return fmt::format("{} {}", item_word(), position_text(item, invocation.launch.local));
}

std::string Subject::group_name(std::uint64_t group) const {
    return fmt::format("{} {}", group_word(), position_text(group, invocation.launch.groups()));
}

std::string Subject::item_name(std::uint64_t group, std::uint32_t item) const {
    return fmt::format("{} of {}", item_name(item), group_name(group));
}

std::string Subject::item_count(std::uint64_t count) const {
    return fmt::format("{} {}{}", count, item_word(), count == 1 ? "" : "s");
}

std::string Subject::element_name(std::uint64_t address) const {
    if (isa::array_of(address) >= program.arrays.size()) {
        return fmt::format("address {:#x}", address);
    }
    return isa::element_name(program.arrays[isa::array_of(address)], isa::offset_of(address));
}

} // namespace stagesim::sim::checks
