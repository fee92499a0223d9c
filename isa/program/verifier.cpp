#include "isa/program/verifier.hpp"

#include "isa/program/tensor_map.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <fmt/format.h>

namespace stagesim::isa {
namespace {

constexpr unsigned most_components = 16;

void require(bool holds, const char* problem) {
    if (!holds) {
        throw Error(problem);
    }
}

/// Matches values against one side of an opcode's signature.
class SignatureMatcher {
public:
    bool matches(std::string_view pattern, const std::vector<Value>& values) {
        std::size_t next = 0;
        while (!pattern.empty()) {
            const char letter = pattern.front();
            const std::string_view suffix = pattern.substr(1, pattern.find_first_not_of("?+", 1) - 1);
            pattern.remove_prefix(1 + suffix.size());
            const std::size_t first = next;
            while (next < values.size() && (next == first || suffix.ends_with('+')) &&
                   fits(letter, values[next].type)) {
                ++next;
            }
            if (next == first && !suffix.starts_with('?')) {
                return false;
            }
        }
        return next == values.size();
    }

    std::optional<Type> common_type;

private:
    bool fits(char letter, Type type) {
        switch (letter) {
        case 'T':
            common_type = common_type.value_or(type);
            return type == common_type;
        case 'p':
            return type == Type::predicate;
        case 'h':
            return type == Type::i16;
        case 'w':
            return type == Type::i32;
        case 'l':
            return type == Type::i64;
        case 'a':
            return type == Type::pointer;
        case 'I':
            return is_integer(type);
        case 'F':
            return is_float(type);
        default:
            return true;
        }
    }
};

void verify_value(const Program& program, const Value& value) {
    require(value.type <= Type::pointer && value.kind <= Value::Kind::parameter, "a value has no valid type");
    if (value.is_register()) {
        require(value.bits < program.registers.size(), "a register does not exist");
        require(program.registers[value.bits].type == value.type, "a register is used with another type");
    } else if (value.is_immediate()) {
        require((value.bits & ~value_mask(value.type)) == 0, "a constant does not fit its type");
    } else {
        require(value.bits < program.parameters.size(), "a parameter does not exist");
        const Parameter& parameter = program.parameters[value.bits];
        require(parameter.kind == Parameter::Kind::scalar &&
                    parameter.element.fields.front().type == value.type,
                "a parameter is used with another type");
    }
}

void verify_signature(const Instruction& instruction) {
    const OpcodeInfo& opcode = info(instruction.opcode);
    const std::size_t colon = opcode.signature.find(':');
    SignatureMatcher matcher;
    require(matcher.matches(opcode.signature.substr(colon + 1), instruction.operands),
            "the operands do not fit the opcode's signature");
    require(matcher.matches(opcode.signature.substr(0, colon), instruction.results),
            "the results do not fit the opcode's signature");
    if (opcode.domain != Domain::any) {
        require(is_float(instruction.operands[0].type) == (takes_floats(opcode.domain)),
                "integer and float opcodes take only their own types");
        require(
            !is_directed(instruction.attributes.rounding) ||
                (has_trait(instruction.opcode, Trait::rounds) && instruction.operands[0].type != Type::f16),
            "only sums, products, quotients and roots of floats and doubles can be rounded in a chosen "
            "direction");
    }
}

void verify_atomic(const Instruction& atomic) {
    const Operation operation = atomic.attributes.operation;
    std::size_t operands = operation == Operation::compare_exchange ? 3 : 2;
    if (operation == Operation::load) {
        operands = 1;
        require(!atomic.results.empty(), "an atomic load needs a result");
    }
    require(atomic.operands.size() == operands, "the atomic operation takes another number of operands");
}

void verify_attributes(const Attributes& attributes) {
    require(attributes.space <= Space::private_memory && attributes.operation <= Operation::store &&
                attributes.order <= Order::sequentially_consistent && attributes.scope <= Scope::device &&
                attributes.rounding <= Rounding::down && attributes.marker <= Marker::clause &&
                attributes.dimension < 3 && attributes.matrix_lanes <= warp_lanes &&
                std::max({attributes.number, attributes.product.a, attributes.product.b,
                          attributes.product.sum}) <= NumberFormat::f64,
            "an attribute is out of range");
    require(std::has_single_bit(attributes.alignment), "the alignment is not a power of two");
}

void verify_product(const Instruction& instruction) {
    const MatrixProduct& product = instruction.attributes.product;
    require(first_target(product) != 0 &&
                product.is_of_warpgroup() == (instruction.opcode == Opcode::warpgroup_multiply),
            "no card has this product");
    require(fits_product(instruction), "the fragments do not fit the product");
}

void verify_matrix_count(std::size_t count) {
    require(count == 1 || count == 2 || count == 4, "it does not move 1, 2 or 4 matrices");
}

void verify_coordinates(std::size_t count) {
    require(count <= TensorMap::most_dimensions, "a tensor has more than 5 dimensions");
}

void verify_opcode_rules(const Instruction& instruction) {
    switch (instruction.opcode) {
    case Opcode::atomic:
        verify_atomic(instruction);
        [[fallthrough]];
    case Opcode::load:
    case Opcode::store:
        require(component_count(instruction) <= most_components, "an access has more than 16 components");
        require(component_type(instruction) != Type::predicate, "a predicate cannot be kept in memory");
        break;
    case Opcode::bitcast:
        require(bits_of(instruction.results[0].type) == bits_of(instruction.operands[0].type),
                "a bitcast changes the size");
        break;
    case Opcode::element_address:
        require(instruction.operands[2].is_immediate(), "the stride is not a constant");
        break;
    case Opcode::group_copy:
    case Opcode::copy_async:
        require(instruction.attributes.element_bytes > 0, "a copy's elements have no size");
        break;
    case Opcode::bulk_copy:
        require(size_of(instruction.attributes.number) != 0, "a copy cannot combine parts of bytes");
        require(instruction.operands.size() == 3 || instruction.operands[3].type == Type::pointer,
                "a multicast lacks its mbarrier");
        break;
    case Opcode::tensor_load:
        return verify_coordinates(instruction.operands.size() - 4);
    case Opcode::tensor_store:
        return verify_coordinates(instruction.operands.size() - 2);
    case Opcode::matrix_load:
    case Opcode::matrix_spread:
        return verify_matrix_count(instruction.results.size());
    case Opcode::matrix_store:
        return verify_matrix_count(instruction.operands.size() - 1);
    case Opcode::matrix_gather:
        return verify_matrix_count(instruction.operands.size());
    case Opcode::matrix_multiply:
    case Opcode::warpgroup_multiply:
        return verify_product(instruction);
    default:
        break;
    }
}

void verify_bounds(const Program& program, const Instruction& instruction) {
    for (const Bound& bound : instruction.bounds) {
        verify_value(program, bound.start);
        require(can_be_bounded(instruction, bound.operand) && bound.start.type == Type::pointer &&
                    bound.kind <= Bound::Kind::vector && bound.bytes > 0 && bound.element_bytes > 0 &&
                    std::has_single_bit(bound.alignment),
                "it cannot have this bound");
    }
    require(instruction.lexical_scope.value_or(0) < program.enclosing_scopes.size(),
            "its scope does not exist");
}

void verify_instruction(const Program& program, const Instruction& instruction) {
    require(instruction.location < program.locations.size(), "its location does not exist");
    for (const Value& operand : instruction.operands) {
        verify_value(program, operand);
    }
    for (const Value& result : instruction.results) {
        require(result.is_register(), "a result is not a register");
        verify_value(program, result);
    }
    if (instruction.guard) {
        verify_value(program, *instruction.guard);
        const Unit unit = info(instruction.opcode).unit;
        const bool is_collective = unit == Unit::barrier || unit == Unit::cross_lane ||
                                   unit == Unit::matrix || moves_matrices(instruction) ||
                                   unit == Unit::control || instruction.opcode == Opcode::group_copy ||
                                   instruction.opcode == Opcode::wait_events ||
                                   instruction.opcode == Opcode::wait_event_list;
        require(instruction.guard->type == Type::predicate && !is_collective, "it cannot have this guard");
    }
    verify_attributes(instruction.attributes);
    verify_signature(instruction);
    verify_opcode_rules(instruction);
    verify_bounds(program, instruction);
}

void verify_block(const Program& program, const std::vector<Block>& blocks, const Block& block) {
    const bool may_be_compound = &blocks == &program.unexpanded_blocks;
    require(!block.instructions.empty(), "it is empty");
    for (const Instruction& instruction : block.instructions) {
        require(static_cast<std::size_t>(instruction.opcode) < opcode_table.size(),
                "an opcode does not exist");
        try {
            verify_instruction(program, instruction);
            require(may_be_compound || !has_trait(instruction.opcode, Trait::compound),
                    "it was not expanded");
            require(is_terminator(instruction.opcode) == (&instruction == &block.instructions.back()),
                    "a block ends with its one terminator");
        } catch (const Error& problem) {
            const OpcodeInfo& opcode = info(instruction.opcode);
            throw Error(fmt::format("instruction {} ({} {}): {}", &instruction - block.instructions.data(),
                                    opcode.name, opcode.signature, problem.what()));
        }
    }
    const Instruction& terminator = block.instructions.back();
    const std::size_t successors = terminator.opcode == Opcode::exit ? 0 : 1 + terminator.operands.size();
    require(block.successors.size() == successors, "its successors do not fit its terminator");
    for (const BlockId successor : block.successors) {
        require(successor < blocks.size(), "a successor does not exist");
    }
}

void verify_element(const ElementType& element) {
    for (const Field& field : element.fields) {
        require(field.type <= Type::pointer &&
                    std::uint64_t{field.offset} + size_of(field.type) <= element.bytes,
                "a field lies outside its element");
    }
}

void verify_members(const Parameter& parameter) {
    require(parameter.field_paths.empty() || parameter.field_paths.size() == parameter.element.fields.size(),
            "only some fields have a path");
    require(parameter.members.empty() || parameter.kind == Parameter::Kind::aggregate,
            "only a struct has members");
    for (const Parameter& member : parameter.members) {
        verify_element(member.element);
        const bool is_number = member.kind == Parameter::Kind::scalar && member.element.fields.size() == 1;
        require(is_number || member.kind == Parameter::Kind::buffer ||
                    member.kind == Parameter::Kind::aggregate,
                "a member's kind is unknown");
        const std::uint64_t bytes =
            member.kind == Parameter::Kind::buffer ? size_of(Type::pointer) : member.element.bytes;
        require(member.offset + bytes <= parameter.element.bytes && member.members.empty(),
                "a member lies outside its struct");
        verify_members(member);
    }
}

void verify_variable(const Array& array) {
    const Parameter& variable = *array.as_parameter;
    verify_element(variable.element);
    verify_members(variable);
    require(is_in_device_memory(array) && array.storage == Array::Storage::declared &&
                variable.element.bytes <= array.bytes && !variable.element.fields.empty(),
            "a variable does not fit its array");
}

void verify_declarations(const Program& program) {
    require(program.rules <= Rules::cuda, "its rules are unknown");
    require(program.arrays.size() <= most_arrays, "it has too many arrays");
    std::vector<unsigned> owners(program.arrays.size());
    for (const Parameter& parameter : program.parameters) {
        verify_element(parameter.element);
        verify_members(parameter);
        require(parameter.kind <= Parameter::Kind::aggregate, "a parameter's kind is unknown");
        require(!parameter.image || (parameter.kind == Parameter::Kind::buffer &&
                                     parameter.image->shape <= ImageShape::image3d &&
                                     parameter.image->access <= ImageAccess::read_write &&
                                     parameter.image->color <= ColorType::unsigned_integer),
                "an image's type is unknown");
        if (parameter.kind == Parameter::Kind::scalar) {
            require(parameter.element.fields.size() == 1, "a scalar parameter is not one number");
            continue;
        }
        require(parameter.array < program.arrays.size(), "a parameter's array does not exist");
        const Space space = program.arrays[parameter.array].space;
        require(parameter.kind == Parameter::Kind::local_buffer
                    ? space == Space::local
                    : space == Space::global || space == Space::constant,
                "a parameter's array lies in the wrong space");
        ++owners[parameter.array];
    }
    for (ArrayId id = 0; id < program.arrays.size(); ++id) {
        const Array& array = program.arrays[id];
        verify_element(array.element);
        require(array.space > Space::generic && array.space <= Space::private_memory,
                "an array has no space");
        require(array.storage <= Array::Storage::dynamic_local, "an array's storage is unknown");
        require(owners[id] == (array.storage == Array::Storage::argument ? 1 : 0),
                "an argument's array needs exactly one parameter");
        require(array.storage != Array::Storage::dynamic_local || array.space == Space::local,
                "a dynamic array is not local");
        require(array.initial.size() <= array.bytes, "an array's initial value is too long");
        for (const std::uint64_t offset : array.relocations) {
            require(offset < array.initial.size() && array.initial.size() - offset >= size_of(Type::pointer),
                    "an address lies outside an array's initial value");
        }
        require(array.location < program.locations.size(), "an array's location does not exist");
        if (array.as_parameter) {
            verify_variable(array);
        }
        require(array.skew == 0 || array.space == Space::local, "an array cannot have this skew");
        require(array.lexical_scope < program.enclosing_scopes.size(), "an array's scope does not exist");
    }
    for (LexicalScopeId id = 1; id < program.enclosing_scopes.size(); ++id) {
        require(program.enclosing_scopes[id] < id, "a scope comes before the one around it");
    }
    for (LocationId id = 0; id < program.locations.size(); ++id) {
        const std::optional<LocationId> caller = program.locations[id].caller;
        require(!caller || *caller < id, "a location's caller does not come before it");
        require(program.locations[id].line == 0 || program.locations[id].file < program.files.size(),
                "a location's file does not exist");
    }
}

} // namespace

void verify(const Program& program) {
    std::string part = "its declarations";
    try {
        require(!program.blocks.empty(), "it has no blocks");
        verify_declarations(program);
        for (BlockId block = 0; block < program.blocks.size(); ++block) {
            part = fmt::format("block {}", block);
            verify_block(program, program.blocks, program.blocks[block]);
        }
        part = "its unexpanded blocks";
        for (const Block& block : program.unexpanded_blocks) {
            verify_block(program, program.unexpanded_blocks, block);
        }
    } catch (const Error& problem) {
        throw Error(fmt::format("the program of kernel '{}' is malformed, in {}: {}", program.name, part,
                                problem.what()));
    }
}

} // namespace stagesim::isa
