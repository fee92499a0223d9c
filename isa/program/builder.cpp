#include "isa/program/builder.hpp"

#include <algorithm>

namespace stagesim::isa {

Builder::Builder(Program& program) : program_(program) {
    if (program_.blocks.empty()) {
        add_block();
    }
    block_ = program_.blocks.size() - 1;
    if (program_.locations.empty()) {
        program_.locations.emplace_back();
    }
    for (LocationId id = 0; id < program_.locations.size(); ++id) {
        known_locations_.emplace(program_.locations[id], id);
    }
}

BlockId Builder::add_block() {
    program_.blocks.emplace_back();
    return program_.blocks.size() - 1;
}

bool Builder::is_terminated() const {
    const auto& instructions = program_.blocks[block_].instructions;
    return !instructions.empty() && is_terminator(instructions.back().opcode);
}

LocationId Builder::intern(const Location& location) {
    const auto [entry, is_new] = known_locations_.emplace(location, program_.locations.size());
    if (is_new) {
        program_.locations.push_back(location);
    }
    return entry->second;
}

void Builder::require(std::string_view name, unsigned compute_capability) {
    const auto is_known = [&](const Requirement& known) {
        return known.name == name && known.compute_capability >= compute_capability;
    };
    if (std::ranges::none_of(program_.requirements, is_known)) {
        program_.requirements.push_back({std::string(name), compute_capability, location_});
    }
}

Value Builder::add_array(Array array) {
    program_.arrays.push_back(std::move(array));
    return Value::address(program_.arrays.size() - 1);
}

Value Builder::add_scalar_parameter(std::string name, ElementType element) {
    const Type type = element.fields.front().type;
    program_.parameters.push_back({.name = std::move(name), .element = std::move(element)});
    return {Value::Kind::parameter, type, program_.parameters.size() - 1};
}

Value Builder::add_array_parameter(std::string name, Parameter::Kind kind, Space space, ElementType element) {
    const auto array = static_cast<ArrayId>(program_.arrays.size());
    program_.parameters.push_back({.name = name, .kind = kind, .element = element, .array = array});
    return add_array({.name = std::move(name),
                      .space = space,
                      .storage = Array::Storage::argument,
                      .element = std::move(element),
                      .shape = {0},
                      .is_read_only = space == Space::constant,
                      .location = location_});
}

Value Builder::add_image_parameter(std::string name, ImageType type) {
    // The format is known only at launch.
    add_array_parameter(std::move(name), Parameter::Kind::buffer, Space::global,
                        element_type(Type::i8, true));
    program_.arrays.back().is_read_only = type.access == ImageAccess::read_only;
    program_.parameters.back().image = type;
    return Value::i32(std::ssize(program_.parameters) - 1);
}

Value Builder::add_sampler_parameter(std::string name) {
    ElementType element = element_type(Type::i32, true);
    element.name = "sampler_t";
    const Value sampler = add_scalar_parameter(std::move(name), std::move(element));
    program_.parameters.back().is_sampler = true;
    return sampler;
}

Value Builder::grid_barrier_counter() {
    const std::string symbol = "__stagesim_grid_arrivals";
    program_.needs_cooperative_launch = true;
    const auto known = std::ranges::find(program_.arrays, symbol, &Array::symbol);
    if (known != program_.arrays.end()) {
        return Value::address(known - program_.arrays.begin());
    }
    return add_array({.name = "grid_arrivals",
                      .element = element_type(Type::i32, true),
                      .bytes = size_of(Type::i32),
                      .alignment = size_of(Type::i32),
                      .symbol = symbol,
                      .location = location_});
}

void Builder::append(Instruction instruction) {
    instruction.location = location_;
    program_.blocks[block_].instructions.push_back(std::move(instruction));
}

Value Builder::emit(Opcode opcode, Type result, std::vector<Value> operands, Attributes attributes) {
    const Value value = program_.add_register(result);
    append({opcode, {value}, std::move(operands), std::move(attributes)});
    return value;
}

void Builder::effect(Opcode opcode, std::vector<Value> operands, Attributes attributes) {
    append({opcode, {}, std::move(operands), std::move(attributes)});
}

void Builder::assign(Value destination, Value source) {
    append({Opcode::move, {destination}, {source}});
}

Value Builder::element_address(Value base, Value index, std::int64_t stride) {
    return emit(Opcode::element_address, Type::pointer, {base, index, Value::i64(stride)});
}

std::vector<Value> Builder::load(Type type, unsigned components, Value address, Attributes attributes) {
    std::vector<Value> values(components);
    for (Value& value : values) {
        value = program_.add_register(type);
    }
    append({Opcode::load, values, {address}, std::move(attributes)});
    return values;
}

void Builder::store(Value address, const std::vector<Value>& components, Attributes attributes) {
    std::vector<Value> operands = components;
    operands.insert(operands.begin(), address);
    effect(Opcode::store, std::move(operands), std::move(attributes));
}

void Builder::jump(BlockId target) {
    effect(Opcode::jump);
    program_.blocks[block_].successors = {target};
}

void Builder::branch(Value condition, BlockId if_true, BlockId if_false) {
    effect(Opcode::branch, {condition});
    program_.blocks[block_].successors = {if_true, if_false};
}

void Builder::exit() {
    effect(Opcode::exit);
}

ElementType element_type(Type type, bool is_unsigned, unsigned components) {
    static constexpr std::array names{"bool", "char",  "short",  "int",  "long",
                                      "half", "float", "double", "void*"};
    ElementType element{.name = is_unsigned ? "u" : "", .bytes = size_of(type) * std::bit_ceil(components)};
    element.name += names[static_cast<unsigned>(type)];
    if (components > 1) {
        element.name += std::to_string(components);
    }
    for (unsigned component = 0; component < components; ++component) {
        element.fields.push_back({type, is_unsigned, component * size_of(type)});
    }
    return element;
}

} // namespace stagesim::isa
