#include "sim/inputs/inputs.hpp"

#include "sim/inputs/recipe_book.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/launch/validate.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace stagesim::sim::inputs {
namespace {

bool is_given_by_members(const isa::Parameter& parameter, const Arguments& arguments) {
    return !parameter.members.empty() && !arguments.contains(parameter.name);
}

isa::Array label_for(const isa::Parameter& slot) {
    const bool is_buffer = slot.kind == isa::Parameter::Kind::buffer;
    return {.name = slot.name,
            .space = is_buffer ? isa::Space::global : isa::Space::constant,
            .element = slot.element,
            .shape = {0}};
}

/// Checks the total size against the limit before any memory is allocated or filled.
void refuse_excess(std::span<const isa::Parameter> slots, const std::vector<Recipe>& recipes,
                   std::uint64_t in_use, const Limits& limits) {
    std::uint64_t room = limits.buffer_bytes - std::min(in_use, limits.buffer_bytes);
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        if (recipes[slot].bytes > room) {
            launch::refuse_buffer_size(slots[slot].name, recipes[slot].bytes, limits);
        }
        room -= recipes[slot].bytes;
    }
}

} // namespace

Inputs::Inputs(const isa::Program& program, const Launch& launch, const Arguments& arguments,
               const Limits& limits, const LaunchFile* launch_file, std::shared_ptr<launch::Context> context)
    : context_(context ? std::move(context) : std::make_shared<launch::Context>()),
      slots_(argument_slots(program, arguments)), bytes_(slots_.size()),
      invocation_{.launch = launch, .memory = &context_->memory} {
    launch::validate(launch, limits);
    for (const auto& [name, argument] : arguments) {
        slot_position(program, slots_, name);
    }
    Recipes chosen = choose_recipes(program, slots_, launch, arguments, launch_file);
    notes_ = std::move(chosen.notes);
    invocation_.variables = context_->bind_variables(program, limits);

    const std::vector<launch::Binding> bindings = bind_slots(chosen.recipes, limits);
    std::size_t slot = 0;
    for (const isa::Parameter& parameter : program.parameters) {
        const bool has_members = is_given_by_members(parameter, arguments);
        invocation_.arguments.push_back(has_members ? assemble_struct(parameter, slot, bindings)
                                                    : bindings[slot]);
        slot += has_members ? parameter.members.size() : 1;
    }
}

std::uint64_t Inputs::own(std::uint64_t address) {
    allocations_.emplace_back(context_->memory.find(address), Free{context_});
    return address;
}

std::vector<launch::Binding> Inputs::bind_slots(const std::vector<Recipe>& recipes, const Limits& limits) {
    memory::DeviceMemory& memory = context_->memory;
    refuse_excess(slots_, recipes, memory.allocated_bytes(), limits);
    std::vector<launch::Binding> bindings(recipes.size());
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        const Recipe& recipe = recipes[slot];
        if (slots_[slot].kind == isa::Parameter::Kind::scalar) {
            bindings[slot].bits = recipe.bits;
        } else if (slots_[slot].kind == isa::Parameter::Kind::local_buffer) {
            bindings[slot].local_bytes = recipe.bytes;
        } else if (recipe.borrowed.empty()) {
            bindings[slot].address = recipe.address
                                         ? *recipe.address
                                         : own(memory.allocate(recipe.bytes, label_for(slots_[slot])));
            bytes_[slot] = memory.bytes_from(bindings[slot].address);
        }
        if (recipe.fill && !bytes_[slot].empty()) {
            recipe.fill(bytes_[slot]);
        }
    }
    borrow_caller_memory(recipes, bindings);
    return bindings;
}

/// Spans that overlap become one allocation, so that an access through one can race with one through another.
void Inputs::borrow_caller_memory(const std::vector<Recipe>& recipes,
                                  std::vector<launch::Binding>& bindings) {
    std::multimap<std::byte*, std::size_t> slots_by_start;
    for (std::size_t slot = 0; slot < recipes.size(); ++slot) {
        if (!recipes[slot].borrowed.empty()) {
            bytes_[slot] = recipes[slot].borrowed;
            slots_by_start.emplace(bytes_[slot].data(), slot);
        }
    }
    const auto end_of = [&](std::size_t slot) {
        return std::to_address(bytes_[slot].end());
    };
    // Allocations are made in the order of the slots, so that no address depends on where the host's memory
    // lies.
    std::map<std::size_t, std::pair<std::span<std::byte>, std::vector<std::size_t>>> unions_by_first_slot;
    for (auto next = slots_by_start.begin(); next != slots_by_start.end();) {
        std::byte* const begin = next->first;
        std::byte* end = end_of(next->second);
        std::vector<std::size_t> sharers;
        for (; next != slots_by_start.end() && std::less<>()(next->first, end); ++next) {
            end = std::max(end, end_of(next->second), std::less<>());
            sharers.push_back(next->second);
        }
        unions_by_first_slot[std::ranges::min(sharers)] = {{begin, end}, sharers};
    }
    for (const auto& [first_slot, joined] : unions_by_first_slot) {
        const auto& [whole, sharers] = joined;
        const std::uint64_t address = own(context_->memory.borrow(whole, label_for(slots_[first_slot])));
        for (const std::size_t slot : sharers) {
            bindings[slot].address = address + (bytes_[slot].data() - whole.data());
        }
    }
}

launch::Binding Inputs::assemble_struct(const isa::Parameter& parameter, std::size_t first_slot,
                                        const std::vector<launch::Binding>& bindings) {
    const std::uint64_t address =
        own(context_->memory.allocate(parameter.element.bytes, label_for(parameter)));
    const std::span<std::byte> whole = context_->memory.bytes_from(address);
    for (std::size_t slot = first_slot; slot < first_slot + parameter.members.size(); ++slot) {
        const isa::Parameter& member = slots_[slot];
        std::byte* const place = &whole[member.offset];
        if (member.kind == isa::Parameter::Kind::buffer) {
            std::memcpy(place, &bindings[slot].address, sizeof(std::uint64_t));
        } else if (member.kind == isa::Parameter::Kind::scalar) {
            store_field(place, member.element.fields.front(), bindings[slot].bits);
        } else {
            std::ranges::copy(bytes_[slot].first(member.element.bytes), place);
        }
    }
    return {.address = address};
}

std::vector<isa::Parameter> argument_slots(const isa::Program& program, const Arguments& arguments) {
    std::vector<isa::Parameter> slots;
    for (const isa::Parameter& parameter : program.parameters) {
        if (is_given_by_members(parameter, arguments)) {
            slots.insert(slots.end(), parameter.members.begin(), parameter.members.end());
        } else {
            slots.push_back(parameter);
        }
    }
    return slots;
}

std::size_t slot_position(const isa::Program& program, std::span<const isa::Parameter> slots,
                          std::string_view name) {
    const auto found = std::ranges::find(slots, name, &isa::Parameter::name);
    if (found != slots.end()) {
        return found - slots.begin();
    }
    std::vector<std::string_view> names(slots.size());
    std::ranges::transform(slots, names.begin(), &isa::Parameter::name);
    throw Error(fmt::format("{} has no parameter named '{}': it takes ({})", program.name, name,
                            fmt::join(names, ", ")));
}

} // namespace stagesim::sim::inputs
