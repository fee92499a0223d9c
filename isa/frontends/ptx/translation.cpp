#include "isa/frontends/ptx/translation.hpp"

#include "isa/frontends/ptx/instructions.hpp"
#include "isa/program/evaluate.hpp"

#include <stagesim/error.hpp>

#include <cstdio>
#include <fmt/format.h>

#include <algorithm>

namespace stagesim::isa::ptx {

std::optional<DataType> find_data_type(std::string_view name) {
    static const std::map<std::string_view, DataType> types{
        {"pred", {Type::predicate}}, {"b8", {Type::i8}},   {"u8", {Type::i8}},   {"s8", {Type::i8, true}},
        {"f16", {Type::f16}},        {"b16", {Type::i16}}, {"u16", {Type::i16}}, {"s16", {Type::i16, true}},
        {"f32", {Type::f32}},        {"b32", {Type::i32}}, {"u32", {Type::i32}}, {"s32", {Type::i32, true}},
        {"f64", {Type::f64}},        {"b64", {Type::i64}}, {"u64", {Type::i64}}, {"s64", {Type::i64, true}},
    };
    const auto entry = types.find(name);
    return entry == types.end() ? std::nullopt : std::optional(entry->second);
}

Translation::Translation(Builder& builder, Names& names, const Mnemonic& mnemonic)
    : Emitter(builder), names_(names), mnemonic_(mnemonic), operand_count_(mnemonic.operands.size()) {
    const std::string_view spelling = mnemonic.spelling;
    std::size_t dot = spelling.find('.');
    name_ = spelling.substr(0, dot);
    while (dot != std::string_view::npos) {
        const std::size_t start = dot + 1;
        dot = spelling.find('.', start);
        qualifiers_.push_back(spelling.substr(start, dot - start));
    }
}

void Translation::guard_by(Value predicate) {
    // `@p setp p|q` must not change its own guard halfway.
    guard_ = name_ == "setp" ? compute(Opcode::move, {predicate}) : predicate;
}

void Translation::finish() {
    if (!qualifiers_.empty()) {
        fail(fmt::format("has the qualifier '.{}', which is not supported", qualifiers_.front()));
    }
    if (operands_used_ < operand_count_) {
        fail("has too many operands");
    }
    for (const Conversion& conversion : conversions_) {
        convert_into(conversion.destination, conversion.value, conversion.is_signed);
    }
}

void Translation::fail(std::string_view reason) const {
    throw Error(fmt::format("'{}' {}", mnemonic_.spelling, reason));
}

bool Translation::take(std::string_view qualifier) {
    const auto position = std::ranges::find(qualifiers_, qualifier);
    if (position == qualifiers_.end()) {
        return false;
    }
    qualifiers_.erase(position);
    return true;
}

void Translation::skip(std::initializer_list<std::string_view> qualifiers) {
    for (const std::string_view qualifier : qualifiers) {
        take(qualifier);
    }
}

DataType Translation::take_type() {
    for (const std::string_view qualifier : qualifiers_) {
        if (const auto type = find_data_type(qualifier)) {
            take(qualifier);
            return *type;
        }
    }
    fail("lacks a type that stagesim supports");
}

DataType Translation::take_integer_type() {
    const DataType type = take_type();
    if (is_float(type.type) || type.type == Type::predicate) {
        fail("needs an integer type");
    }
    return type;
}

std::optional<NumberFormat> Translation::take_format() {
    for (const std::string_view qualifier : qualifiers_) {
        if (const auto format = find_number_format(qualifier)) {
            take(qualifier);
            return format;
        }
    }
    return std::nullopt;
}

MatrixProduct Translation::take_shape() {
    for (const std::string_view qualifier : qualifiers_) {
        MatrixProduct shape;
        int length = 0;
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): three digits always fit.
        std::sscanf(std::string(qualifier).c_str(), "m%3hun%3huk%3hu%n", &shape.m, &shape.n, &shape.k,
                    &length);
        if (length == std::ssize(qualifier) && length != 0) {
            take(qualifier);
            return shape;
        }
    }
    fail("lacks a shape");
}

// An address tells which block's shared memory it is in.
std::optional<Space> Translation::take_space() {
    return take<Space>({{"global", Space::global},
                        {"shared", Space::local},
                        {"shared::cta", Space::local},
                        {"shared::cluster", Space::local},
                        {"const", Space::constant},
                        {"local", Space::private_memory},
                        {"param", Space::generic},
                        {"param::entry", Space::generic},
                        {"param::func", Space::generic}});
}

std::optional<Scope> Translation::take_scope() {
    return take<Scope>({{"cta", Scope::work_group},
                        {"cluster", Scope::cluster},
                        {"gpu", Scope::device},
                        {"gl", Scope::device},
                        {"sys", Scope::device}});
}

std::optional<Order> Translation::take_order() {
    return take<Order>({{"relaxed", Order::relaxed},
                        {"acquire", Order::acquire},
                        {"release", Order::release},
                        {"acq_rel", Order::acquire_release},
                        {"sc", Order::sequentially_consistent}});
}

void Translation::skip_cache_hints() {
    if (take("L2::cache_hint") && operand_count_ > 0) {
        --operand_count_;
    }
    skip({"L2::64B", "L2::128B", "L2::256B", "L2::evict_normal", "L2::evict_first", "L2::evict_last"});
}

const Operand& Translation::operand(std::size_t position) {
    if (position >= operand_count_) {
        fail("has too few operands");
    }
    operands_used_ = std::max(operands_used_, position + 1);
    return mnemonic_.operands[position];
}

std::vector<Operand> Translation::elements(std::size_t position, std::size_t count) {
    const Operand& whole = operand(position);
    std::vector<Operand> parts = whole.kind == Operand::Kind::vector ? whole.elements : std::vector{whole};
    if (parts.size() != count) {
        fail(fmt::format("moves {} values, but names {}", count, parts.size()));
    }
    return parts;
}

std::pair<Operand, Operand> Translation::result_pair(std::size_t position) {
    const Operand& whole = operand(position);
    if (whole.kind == Operand::Kind::pair) {
        return {whole.elements[0], whole.elements[1]};
    }
    return {whole, {.name = "_"}};
}

BlockId Translation::label(std::size_t position) {
    const std::string& name = operand(position).name;
    const std::optional<BlockId> block = names_.find_label(name);
    if (!block) {
        fail(fmt::format("goes to '{}', which is no label here", name));
    }
    return *block;
}

bool Translation::is_predicate(const Operand& operand) const {
    const std::optional<Binding> binding = names_.find(operand.name);
    return binding && binding->value.type == Type::predicate;
}

Value Translation::named_value(const std::string& name) {
    if (const auto binding = names_.find(name)) {
        if (binding->is_parameter) {
            fail(fmt::format("takes the address of '{}', which is supported only for a struct", name));
        }
        return binding->value;
    }
    if (const auto value = read_special_register(*this, name)) {
        return *value;
    }
    fail(fmt::format("reads '{}', which is neither declared nor a supported special register", name));
}

Value Translation::read(const Operand& operand, Type type) {
    switch (operand.kind) {
    case Operand::Kind::name: {
        if (operand.is_negated && type != Type::predicate) {
            fail("negates what is not a predicate");
        }
        Value value = named_value(operand.name);
        if (operand.integer != 0) {
            value = emit(Opcode::element_address, Type::pointer,
                         {convert(value, Type::pointer), Value::i64(operand.integer), Value::i64(1)});
        }
        value = convert(value, type);
        return operand.is_negated ? negation(value) : value;
    }
    case Operand::Kind::integer:
        if (is_float(type)) {
            return Value::immediate(type, float_bits(type, static_cast<std::int64_t>(operand.integer)));
        }
        return convert(Value::immediate(Type::i64, operand.integer), type);
    case Operand::Kind::real: {
        const Type as_wide = size_of(type) == size_of(Type::f64) ? Type::f64 : Type::f32;
        return Value::immediate(type, float_bits(is_float(type) ? type : as_wide, operand.real));
    }
    default:
        fail("needs a register or a number as an operand");
    }
}

std::pair<Value, std::int64_t> Translation::split_address(std::size_t position) {
    const Operand& place = operand(position);
    if (place.kind != Operand::Kind::address || (!place.elements.empty() && position != tensor_operand_)) {
        fail(fmt::format("needs an address in brackets as operand {}", position + 1));
    }
    if (place.name.empty()) {
        return {convert(Value::immediate(Type::i64, place.integer), Type::pointer), 0};
    }
    // PTX's address offsets are signed 32-bit numbers.
    return {convert(named_value(place.name), Type::pointer), sign_extend(place.integer, Type::i32)};
}

Value Translation::address(std::size_t position) {
    const auto [base, offset] = split_address(position);
    if (offset == 0) {
        return base;
    }
    return emit(Opcode::element_address, Type::pointer, {base, Value::i64(offset), Value::i64(1)});
}

std::pair<Value, std::vector<Value>> Translation::tensor_address(std::size_t position) {
    tensor_operand_ = position;
    std::pair<Value, std::vector<Value>> place{address(position), {}};
    for (const Operand& coordinate : operand(position).elements) {
        place.second.push_back(read(coordinate, Type::i32));
    }
    return place;
}

std::optional<Value> Translation::parameter(std::size_t position) {
    const std::optional<Binding> binding = names_.find(operand(position).name);
    return binding && binding->is_parameter ? std::optional(binding->value) : std::nullopt;
}

std::vector<Value> Translation::sources(std::size_t position, std::size_t count, Type type) {
    std::vector<Value> values;
    for (const Operand& element : elements(position, count)) {
        values.push_back(read(element, type));
    }
    return values;
}

std::vector<Value> Translation::results(std::size_t position, std::size_t count, DataType type) {
    std::vector<Value> values;
    for (const Operand& element : elements(position, count)) {
        values.push_back(target(element, type));
    }
    return values;
}

std::optional<Value> Translation::writable(const Operand& operand) const {
    if (is_sink(operand)) {
        return std::nullopt;
    }
    const std::optional<Binding> binding = names_.find(operand.name);
    if (operand.kind != Operand::Kind::name || operand.is_negated || !binding || !binding->is_writable) {
        fail("writes to what is neither a declared register nor an output");
    }
    return binding->value;
}

Value Translation::target(const Operand& operand, DataType type) {
    const std::optional<Value> destination = writable(operand);
    if (destination && destination->type == type.type) {
        return *destination;
    }
    const Value value = builder_.program().add_register(type.type);
    if (destination) {
        conversions_.push_back({*destination, value, type.is_signed});
    }
    return value;
}

void Translation::write(const Operand& operand, Value value, bool is_signed) {
    if (const std::optional<Value> destination = writable(operand)) {
        convert_into(*destination, value, is_signed);
    }
}

Value Translation::carry() {
    // All braces and asm statements share one carry flag, under a name that no declaration can have.
    const std::string name = "carry flag";
    const std::optional<Binding> flag = names_.find_in_program(name);
    return flag ? flag->value : names_.declare(name, Type::predicate);
}

// Kernels are checked apart from timing, so the clock only counts how often the thread has read it. It grows
// with the square of that count, so that a loop which waits for a billion cycles ends soon.
Value Translation::read_clock() {
    constexpr std::int64_t first_reading = 64;
    const std::string name = "clock readings";
    const std::optional<Binding> declared = names_.find_in_program(name);
    const Value readings = declared ? declared->value : names_.declare(name, Type::i64);
    if (!declared) {
        std::vector<Instruction>& entry = builder_.program().blocks.front().instructions;
        entry.insert(entry.begin(), {.opcode = Opcode::move,
                                     .results = {readings},
                                     .operands = {Value::i64(0)},
                                     .location = builder_.location()});
    }
    append(Opcode::add, {readings}, {readings, Value::i64(1)});
    return compute(Opcode::multiply,
                   {compute(Opcode::multiply, {readings, readings}), Value::i64(first_reading)});
}

} // namespace stagesim::isa::ptx
