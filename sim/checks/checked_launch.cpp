#include "sim/checks/checked_launch.hpp"

#include "isa/program/image_text.hpp"
#include "sim/findings/location.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {
namespace {

std::string position_text(const std::array<std::uint64_t, 3>& position, const Extent& extent) {
    const auto [x, y, z] = position;
    if (extent.z > 1) {
        return fmt::format("({},{},{})", x, y, z);
    }
    return extent.y > 1 ? fmt::format("({},{})", x, y) : std::to_string(x);
}

std::int64_t offset_in(const launch::BoundArray& array, std::uint64_t address, const Launch& range) {
    const bool can_be_in_window = array.space == isa::Space::local && range.has_clusters();
    return isa::offset_of(can_be_in_window ? isa::without_rank(address) : address) - array.start;
}

std::set<isa::LocationId> find_calls_of_long_helpers(const CheckedLaunch& launch) {
    const std::vector<isa::Location>& places = launch.program.locations;
    std::map<isa::LocationId, std::uint32_t> first_lines;
    std::set<isa::LocationId> calls;
    for (const isa::Instruction* instruction : launch.instructions) {
        // Passing arguments and returning are charged to a helper's first and last lines.
        if (isa::is_terminator(instruction->opcode) || instruction->opcode == isa::Opcode::move) {
            continue;
        }
        for (const isa::Location* place = &places[instruction->location]; place->caller;
             place = &places[*place->caller]) {
            if (place->line != 0 &&
                first_lines.try_emplace(*place->caller, place->line).first->second != place->line) {
                calls.insert(*place->caller);
            }
        }
    }
    return calls;
}

} // namespace

isa::LocationId CheckedLaunch::leading_location(std::uint32_t instruction) const {
    std::call_once(finding_helpers_, [&] { calls_of_long_helpers_ = find_calls_of_long_helpers(*this); });
    isa::LocationId place = instructions[instruction]->location;
    while (program.locations[place].caller &&
           !calls_of_long_helpers_.contains(*program.locations[place].caller)) {
        place = *program.locations[place].caller;
    }
    return place;
}

std::string CheckedLaunch::line_name(std::uint32_t instruction) const {
    return findings::line_name(program, leading_location(instruction));
}

std::uint32_t CheckedLaunch::line(std::uint32_t instruction) const {
    return program.locations[leading_location(instruction)].line;
}

FindingLocation CheckedLaunch::location(isa::LocationId place, std::string role) const {
    return findings::quote(program, place, std::move(role));
}

std::string CheckedLaunch::item_name(std::uint64_t group, std::uint32_t item) const {
    return fmt::format(
        "{} {}", item_word(),
        position_text(launch::coordinates(item, launch::group_size(range, group)), range.local));
}

std::string CheckedLaunch::group_name(std::uint64_t group) const {
    return fmt::format("{} {}", group_word(),
                       position_text(launch::coordinates(group, range.groups()), range.groups()));
}

std::string CheckedLaunch::actor_name(std::uint64_t group, Actor actor) const {
    return actor < actors::whole_group ? fmt::format("{} of {}", item_name(group, actor), group_name(group))
                                       : group_name(group);
}

std::string CheckedLaunch::item_count(std::uint64_t count) const {
    return fmt::format("{} {}{}", count, item_word(), count == 1 ? "" : "s");
}

std::optional<ArrayElement> CheckedLaunch::element_at(std::uint64_t address) const {
    const launch::BoundArray* array = space.find(address);
    if (array == nullptr) {
        return std::nullopt;
    }
    const std::int64_t offset = offset_in(*array, address, range);
    return ArrayElement{array->declaration->name, std::string(name_of(array->space)),
                        isa::element_indices(*array->declaration, offset), offset};
}

std::string CheckedLaunch::element_name(std::uint64_t address) const {
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const isa::Parameter& parameter = program.parameters[index];
        const launch::Binding& image = invocation.arguments[index];
        if (parameter.image && address - image.address < isa::image_bytes(image.image)) {
            return fmt::format(
                "{} at {}", parameter.name,
                isa::texel_text(parameter.image->shape, isa::texel_at(image.image, address - image.address)));
        }
    }
    const launch::BoundArray* array = space.find(address);
    return array == nullptr ? fmt::format("address {:#x}", address)
                            : isa::element_name(*array->declaration, offset_in(*array, address, range));
}

} // namespace stagesim::sim::checks
