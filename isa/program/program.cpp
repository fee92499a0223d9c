#include "isa/program/program.hpp"

#include "isa/program/tensor_map.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace stagesim::isa {
namespace {

std::int64_t divide_rounding_down(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

} // namespace

Value Program::add_register(Type type, std::string register_name) {
    registers.push_back({type, std::move(register_name)});
    return {Value::Kind::in_register, type, registers.size() - 1};
}

void lay_out_in_order(Program& program, const std::vector<ArrayId>& arrays) {
    std::uint64_t end = 0;
    for (const ArrayId id : arrays) {
        Array& array = program.arrays[id];
        const std::uint64_t start = (end + array.alignment - 1) / array.alignment * array.alignment;
        array.local_offset = static_cast<std::uint32_t>(start);
        array.skew = start % widest_alignment;
        end = start + array.bytes;
    }
}

bool has_trait(const Program& program, Trait traits) {
    return std::ranges::any_of(program.blocks, [&](const Block& block) {
        return std::ranges::any_of(block.instructions,
                                   [&](const Instruction& each) { return has_trait(each.opcode, traits); });
    });
}

bool can_be_tensor_map(const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::aggregate && parameter.element.bytes == TensorMap::bytes;
}

bool is_in_scope(const Program& program, const Array& array, const Instruction& instruction) {
    LexicalScopeId scope = instruction.lexical_scope.value_or(array.lexical_scope);
    while (scope > array.lexical_scope) {
        scope = program.enclosing_scopes[scope];
    }
    return scope == array.lexical_scope;
}

bool is_aggregate(const Program& program, ArrayId array) {
    return std::ranges::any_of(program.parameters, [&](const Parameter& parameter) {
        return parameter.kind == Parameter::Kind::aggregate && parameter.array == array;
    });
}

std::uint64_t parameter_bytes(const Program& program) {
    std::uint64_t total = 0;
    for (const Parameter& parameter : program.parameters) {
        const bool is_aggregate = parameter.kind == Parameter::Kind::aggregate;
        const bool is_value = is_aggregate || parameter.kind == Parameter::Kind::scalar;
        const std::uint64_t bytes = is_value ? parameter.element.bytes : size_of(Type::pointer);
        const std::uint64_t alignment =
            std::max<std::uint64_t>(is_aggregate ? program.arrays[parameter.array].alignment : bytes, 1);
        total = (total + alignment - 1) / alignment * alignment + bytes;
    }
    return total;
}

std::vector<std::string> component_paths(std::size_t components) {
    constexpr std::string_view letters = "xyzw";
    std::vector<std::string> paths(components);
    for (std::size_t index = 0; index < components; ++index) {
        paths[index] =
            components <= letters.size() ? fmt::format(".{}", letters[index]) : fmt::format(".s{:x}", index);
    }
    return paths;
}

Parameter parameter_for(const Array& variable) {
    const std::vector<Field>& fields = variable.element.fields;
    Parameter parameter{.name = variable.name, .kind = Parameter::Kind::buffer, .element = variable.element};
    if (variable.shape.empty()) {
        const bool is_number = fields.size() == 1 && fields.front().type != Type::pointer;
        parameter.kind = is_number ? Parameter::Kind::scalar : Parameter::Kind::aggregate;
    }
    return parameter;
}

const Array* array_named_by(const Program& program, const Value& value) {
    const bool names_array =
        value.is_immediate() && value.type == Type::pointer && array_of(value.bits) < program.arrays.size();
    return names_array ? &program.arrays[array_of(value.bits)] : nullptr;
}

std::vector<const Instruction*> flatten(const Program& program) {
    std::vector<const Instruction*> instructions;
    for (const Block& block : program.blocks) {
        for (const Instruction& instruction : block.instructions) {
            instructions.push_back(&instruction);
        }
    }
    return instructions;
}

std::vector<std::uint32_t> first_indices(const Program& program) {
    std::vector<std::uint32_t> indices;
    std::uint32_t next = 0;
    for (const Block& block : program.blocks) {
        indices.push_back(next);
        next += block.instructions.size();
    }
    return indices;
}

std::string_view take_line(std::string_view& text) {
    const auto ends_line = [](char letter) {
        return letter == '\n' || letter == '\r';
    };
    const std::string_view line = text.substr(0, std::ranges::find_if(text, ends_line) - text.begin());
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

std::vector<std::uint64_t> find_line_starts(std::string_view text) {
    std::vector<std::uint64_t> starts;
    for (std::string_view rest = text; !rest.empty(); take_line(rest)) {
        starts.push_back(text.size() - rest.size());
    }
    return starts;
}

std::string_view source_line(const Program& program, const Location& location) {
    if (location.file >= program.files.size()) {
        return {};
    }
    const auto& [path, text, starts] = program.files[location.file];
    if (location.line == 0 || location.line > starts.size() || starts[location.line - 1] > text.size()) {
        return {};
    }
    std::string_view rest = std::string_view(text).substr(starts[location.line - 1]);
    return take_line(rest);
}

std::uint32_t kernel_line(const Program& program, LocationId location) {
    if (location >= program.locations.size()) {
        return 0;
    }
    const Location* place = &program.locations[location];
    while (place->caller) {
        place = &program.locations[*place->caller];
    }
    return place->kernel_line.value_or(place->line);
}

std::vector<std::int64_t> element_indices(const Array& array, std::int64_t offset) {
    std::int64_t index = divide_rounding_down(offset, std::max<std::int64_t>(array.element.bytes, 1));
    if (array.shape.empty() && array.storage == Array::Storage::declared && index == 0) {
        return {};
    }
    std::vector<std::int64_t> indices(std::max<std::size_t>(array.shape.size(), 1));
    for (std::size_t dimension = indices.size() - 1; dimension > 0; --dimension) {
        const auto extent = std::max<std::int64_t>(static_cast<std::int64_t>(array.shape[dimension]), 1);
        const std::int64_t outer = divide_rounding_down(index, extent);
        indices[dimension] = index - outer * extent;
        index = outer;
    }
    indices.front() = index;
    return indices;
}

std::string element_name(const Array& array, std::int64_t offset) {
    std::string name = array.name;
    for (const std::int64_t index : element_indices(array, offset)) {
        name += fmt::format("[{}]", index);
    }
    return name;
}

} // namespace stagesim::isa
