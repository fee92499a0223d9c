#include "sim/launch/address_space.hpp"

namespace stagesim::sim::launch {
namespace {

/// Whether the instruction can produce a pointer that leads into none of the program's own arrays.
bool brings_in_pointer(const isa::Program& program, const isa::Instruction& instruction) {
    const auto is_foreign_constant = [&](const isa::Value& operand) {
        return operand.type == isa::Type::pointer && !operand.is_register() &&
               !isa::is_constant(operand, 0) && isa::array_named_by(program, operand) == nullptr;
    };
    const isa::Opcode opcode = instruction.opcode;
    const bool passes_pointer_on =
        opcode == isa::Opcode::move || opcode == isa::Opcode::select || opcode == isa::Opcode::undefined ||
        opcode == isa::Opcode::cluster_address ||
        (opcode == isa::Opcode::element_address && !isa::is_constant(instruction.operands[0], 0));
    const bool gives_pointer =
        !instruction.results.empty() && instruction.results[0].type == isa::Type::pointer;
    const bool follows_tensor_map = opcode == isa::Opcode::tensor_load || opcode == isa::Opcode::tensor_store;
    return (gives_pointer && !passes_pointer_on) || follows_tensor_map ||
           std::ranges::any_of(instruction.operands, is_foreign_constant);
}

bool can_reach_any_allocation(const isa::Program& program) {
    return std::ranges::any_of(program.blocks, [&](const isa::Block& block) {
        return std::ranges::any_of(block.instructions, [&](const isa::Instruction& each) {
            return brings_in_pointer(program, each);
        });
    });
}

std::vector<std::uint64_t> addresses_of_arrays(const isa::Program& program, const Invocation& invocation) {
    std::vector<std::uint64_t> addresses(program.arrays.size());
    for (isa::ArrayId id = 0; id < addresses.size(); ++id) {
        addresses[id] = isa::is_in_device_memory(program.arrays[id])
                            ? 0
                            : isa::base_address(id) + program.arrays[id].skew;
    }
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const isa::Parameter& parameter = program.parameters[index];
        if (parameter.kind == isa::Parameter::Kind::buffer ||
            parameter.kind == isa::Parameter::Kind::aggregate) {
            addresses[parameter.array] = invocation.arguments[index].address;
        }
    }
    for (const auto& [id, address] : invocation.variables) {
        addresses[id] = address;
    }
    return addresses;
}

} // namespace

AddressSpace::AddressSpace(const isa::Program& program, const Invocation& invocation)
    : addresses_(addresses_of_arrays(program, invocation)) {
    auto& allocations = invocation.memory->allocations();
    const bool reaches_all = can_reach_any_allocation(program);
    // A hash table that is at most a quarter full seldom needs a second probe.
    slots_.resize(std::bit_ceil(4 * (program.arrays.size() + (reaches_all ? allocations.size() : 0) + 1)));
    hash_shift_ = std::numeric_limits<std::uint32_t>::digits - std::countr_zero(slots_.size());

    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        const isa::Array& array = program.arrays[id];
        arrays_.push_back({&array, array.space});
        if (isa::is_in_device_memory(array)) {
            bind(id, *invocation.memory, reaches_all);
            continue;
        }
        arrays_[id].base = isa::base_address(id);
        arrays_[id].bytes = array.skew + array_bytes(program, invocation, id);
        arrays_[id].start = array.skew;
        add_to_table(id);
    }
    for (auto entry = allocations.begin(); reaches_all && entry != allocations.end(); ++entry) {
        memory::Allocation& allocation = entry->second;
        if (position_of(allocation.address()) == none) {
            arrays_.push_back({&allocation.label, allocation.label.space, allocation.address(),
                               allocation.bytes.size(), 0, &allocation});
            add_to_table(arrays_.size() - 1);
        }
    }
}

void AddressSpace::bind(isa::ArrayId id, memory::DeviceMemory& memory, bool follows_stored_pointers) {
    memory::Allocation* const allocation = memory.find(addresses_[id]);
    if (allocation == nullptr) {
        return;
    }
    BoundArray& array = arrays_[id];
    if (const isa::ArrayId earlier = position_of(addresses_[id]); earlier != none) {
        // An allocation counts as global if any pointer to it is, since those writes can race with constant
        // reads.
        if (array.space == isa::Space::global) {
            arrays_[earlier].space = isa::Space::global;
        }
        return;
    }
    if (follows_stored_pointers && allocation->label.space == isa::Space::global) {
        // A pointer in memory may be a global one, although the parameter is constant.
        array.space = isa::Space::global;
    }
    array.base = allocation->address();
    array.bytes = allocation->bytes.size();
    array.start = isa::offset_of(addresses_[id]);
    array.allocation = allocation;
    add_to_table(id);
}

void AddressSpace::add_to_table(isa::ArrayId position) {
    const isa::ArrayId number = isa::array_of(arrays_[position].base);
    std::size_t slot = first_slot(number);
    while (slots_[slot].position != none) {
        slot = (slot + 1) % slots_.size();
    }
    slots_[slot] = {number, position};
}

std::uint64_t AddressSpace::relocate(std::uint64_t address) const {
    const isa::ArrayId array = isa::array_of(address);
    return array < addresses_.size() ? addresses_[array] + isa::offset_of(address) : address;
}

} // namespace stagesim::sim::launch
