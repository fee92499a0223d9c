#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace stagesim::dsl::detail {
namespace {

using Operands = std::vector<Components>;

Operands operands_of(Operation& operation, Inputs inputs) {
    Operands operands;
    for (const Input& input : inputs) {
        operands.push_back(operation.operand(input));
    }
    return operands;
}

bool is_comparison(isa::Opcode opcode) {
    return isa::info(opcode).signature.starts_with('p');
}

Components for_each_component(Recording& recording, isa::Opcode opcode, const Operands& operands,
                              isa::Attributes attributes = {}) {
    const isa::Type type = is_comparison(opcode) ? isa::Type::predicate : operands.back().front().type;
    Components results;
    for (std::size_t component = 0; component < operands.front().size(); ++component) {
        Components scalars;
        for (const Components& operand : operands) {
            scalars.push_back(operand[component]);
        }
        // Cards compute on two 16-bit floats at once.
        const bool is_short = type == isa::Type::f16 || isa::has_trait(opcode, isa::Trait::short_float);
        attributes.is_paired =
            is_short && component % 2 == 1 &&
            (isa::info(opcode).unit == isa::Unit::floating || opcode == isa::Opcode::float_to_bfloat);
        results.push_back(recording.emit(opcode, type, std::move(scalars), attributes));
    }
    return results;
}

Components negated(Recording& recording, Components values) {
    if (!values.front().is_immediate() || values.size() > 1) {
        return for_each_component(recording, isa::Opcode::float_negate, {std::move(values)});
    }
    values.front().bits ^= std::uint64_t{1} << (isa::bits_of(values.front().type) - 1);
    return values;
}

const Expression* fusable_product(Operation& operation, const Input& input) {
    const Expression* const product = input.is_product ? operation.temporary(input) : nullptr;
    return product != nullptr && product->type == input.type ? product : nullptr;
}

/// Fuses `a * b + c` and its variants into one fma. Like Clang, it takes the left product if there are two.
std::optional<Components> fused(Operation& operation, const Input& left, const Input& right, bool subtracts) {
    const Expression* const on_left = fusable_product(operation, left);
    const Expression* const product = on_left != nullptr ? on_left : fusable_product(operation, right);
    if (product == nullptr) {
        return std::nullopt;
    }
    Recording& recording = operation.recording;
    recording.take_back(*product);
    Components addend = operation.operand(on_left != nullptr ? right : left);
    Components factor = product->left_factor;
    if (product->is_negated != (subtracts && on_left == nullptr)) {
        factor = negated(recording, factor);
    }
    if (subtracts && on_left != nullptr) {
        addend = negated(recording, addend);
    }
    return for_each_component(recording, isa::Opcode::fused_multiply_add,
                              {factor, product->right_factor, addend});
}

Handle negate(Operation& operation, const Input& input) {
    Recording& recording = operation.recording;
    const Components values = operation.operand(input);
    if (input.type.is_integer()) {
        const Components zeros(values.size(), isa::Value::immediate(values.front().type, 0));
        return operation.result(input.type,
                                for_each_component(recording, isa::Opcode::subtract, {zeros, values}));
    }
    Expression details;
    if (const Expression* const product = fusable_product(operation, input)) {
        details = *product;
        details.is_negated = !product->is_negated;
    }
    return operation.result(input.type, negated(recording, values), std::move(details));
}

Handle clamp(Operation& operation, Type type, const Operands& operands) {
    Recording& recording = operation.recording;
    const Components raised =
        for_each_component(recording, opcode_for("maximum", type.scalar), {operands[0], operands[1]});
    return operation.result(
        type, for_each_component(recording, opcode_for("minimum", type.scalar), {raised, operands[2]}));
}

Type result_type(isa::Opcode opcode, Type operands) {
    return is_comparison(opcode) ? Type{Scalar::boolean, operands.components} : operands;
}

/// Whether a stretch of the tape could fault or have an effect where the source would not have run it.
bool needs_guard(std::span<const Entry> entries) {
    return std::ranges::any_of(entries, [](const Entry& entry) {
        const isa::Instruction& instruction = entry.instruction;
        const bool divides = isa::has_trait(instruction.opcode, isa::Trait::divides) &&
                             !instruction.operands.back().is_immediate();
        return entry.kind != Entry::Kind::removed && (!isa::only_gives_value(instruction.opcode) || divides);
    });
}

Tape cut(Tape& tape, std::size_t begin, std::size_t end) {
    Tape entries(std::make_move_iterator(tape.begin() + begin), std::make_move_iterator(tape.begin() + end));
    tape.erase(tape.begin() + begin, tape.begin() + end);
    return entries;
}

/// Puts the entries back on the tape, then moves the operand's value into `results`.
void replay(Operation& operation, Tape entries, const Input& input, const Components& results) {
    std::ranges::move(entries, std::back_inserter(operation.recording.tape));
    const Components values = operation.operand(input);
    for (std::size_t component = 0; component < results.size(); ++component) {
        operation.recording.append(
            isa::Instruction{isa::Opcode::move, {results[component]}, {values[component]}});
    }
}

Components new_registers(Recording& recording, Type type) {
    Components registers(type.components);
    for (isa::Value& component : registers) {
        component = recording.program.add_register(register_type(type.scalar));
    }
    return registers;
}

std::span<const Entry> entries_of(Operation& operation, const Input& input) {
    const Expression* const expression = operation.temporary(input);
    if (expression == nullptr) {
        return {};
    }
    return std::span(operation.recording.tape)
        .subspan(expression->begin, expression->end - expression->begin);
}

Tape cut_out(Operation& operation, const Input& input) {
    const Expression* const expression = operation.temporary(input);
    return expression != nullptr ? cut(operation.recording.tape, expression->begin, expression->end) : Tape();
}

} // namespace

Handle compute(std::string_view name, Inputs inputs, Where where, bool is_approximate, Rounding rounding) {
    Operation operation(inputs, where);
    const Input& first = *inputs.begin();
    if (name == "negate") {
        return negate(operation, first);
    }
    if (name == "clamp") {
        return clamp(operation, first.type, operands_of(operation, inputs));
    }
    const isa::Opcode opcode = opcode_for(name, first.type.scalar);
    const bool may_fuse = rounding == Rounding::standard;
    if (may_fuse && (opcode == isa::Opcode::float_add || opcode == isa::Opcode::float_subtract)) {
        if (auto sum = fused(operation, first, inputs.begin()[1], opcode == isa::Opcode::float_subtract)) {
            return operation.result(first.type, std::move(*sum));
        }
    }
    if (first.type.is_float() != (isa::takes_floats(isa::info(opcode).domain))) {
        operation.recording.fail(fmt::format("'{}' takes {}. Convert the operands with cast<T>(x).", name,
                                             first.type.is_float() ? "integers" : "floats"));
    }
    const Operands operands = operands_of(operation, inputs);
    if (opcode == isa::Opcode::absolute && !is_signed(first.type.scalar)) {
        return operation.result(first.type, operands.front());
    }
    Expression details{.first_register =
                           static_cast<isa::RegisterId>(operation.recording.program.registers.size())};
    if (may_fuse && opcode == isa::Opcode::float_multiply) {
        details.left_factor = operands[0];
        details.right_factor = operands[1];
    }
    Components results = for_each_component(
        operation.recording, opcode, operands,
        {.rounding = static_cast<isa::Rounding>(rounding), .is_approximate = is_approximate});
    return operation.result(result_type(opcode, first.type), std::move(results), std::move(details));
}

Handle compare_reversed(std::string_view name, const Input& left, const Input& right) {
    Operation operation({left, right}, left.where);
    Operands operands = operands_of(operation, {left, right});
    std::swap(operands[0], operands[1]);
    const isa::Opcode opcode = opcode_for(name, left.type.scalar);
    return operation.result(result_type(opcode, left.type),
                            for_each_component(operation.recording, opcode, operands));
}

Handle fold(std::string_view name, const Input& vector) {
    Operation operation({vector}, vector.where);
    const Components components = operation.operand(vector);
    isa::Value so_far = components.front();
    for (const isa::Value& next : std::span(components).subspan(1)) {
        so_far = operation.recording.emit(opcode_for(name, vector.type.scalar), so_far.type, {so_far, next});
    }
    return operation.result({vector.type.scalar}, {so_far});
}

Handle convert(const Input& input) {
    return cast(input, input.type, Rounding::standard);
}

Handle cast(const Input& input, Type type, Rounding rounding) {
    Operation operation({input}, input.where);
    Expression details;
    if (type.scalar == Scalar::pointer) {
        details.bounds = operation.bounds_of(input);
    }
    return operation.result(type, operation.converted(input, type, rounding), std::move(details));
}

Handle reinterpret(const Input& input, Type type) {
    Operation operation({input}, input.where);
    Recording& recording = operation.recording;
    const auto as = [&](isa::Value value, isa::Type to) {
        if (value.type == to) {
            return value;
        }
        const bool is_resize = isa::size_of(value.type) != isa::size_of(to);
        return recording.emit(is_resize ? isa::Opcode::resize_unsigned : isa::Opcode::bitcast, to, {value});
    };
    const auto integer_like = [](isa::Type other) {
        return static_cast<isa::Type>(static_cast<int>(isa::Type::i8) +
                                      std::countr_zero(isa::size_of(other)));
    };
    const auto shifted = [&](isa::Opcode shift, isa::Value value, unsigned bits) {
        return bits == 0
                   ? value
                   : recording.emit(shift, value.type, {value, isa::Value::immediate(value.type, bits)});
    };

    Components parts = operation.operand(input);
    // A vector of three is padded to four components.
    parts.resize(std::bit_ceil(parts.size()), isa::Value::immediate(parts.front().type, 0));
    const isa::Type to = register_type(type.scalar);
    const unsigned from_bits = isa::bits_of(parts.front().type);
    const unsigned to_bits = isa::bits_of(to);
    Components results;
    for (unsigned begin = 0; begin < type.components * to_bits; begin += to_bits) {
        isa::Value bits = parts[begin / from_bits];
        if (from_bits != to_bits) {
            bits = shifted(isa::Opcode::shift_right_unsigned, as(bits, integer_like(bits.type)),
                           begin % from_bits);
            bits = as(bits, integer_like(to));
        }
        for (unsigned filled = from_bits; filled < to_bits; filled += from_bits) {
            const isa::Value& part = parts[(begin + filled) / from_bits];
            const isa::Value widened = as(as(part, integer_like(part.type)), bits.type);
            bits = recording.emit(isa::Opcode::bit_or, bits.type,
                                  {bits, shifted(isa::Opcode::shift_left, widened, filled)});
        }
        results.push_back(as(bits, to));
    }
    return operation.result(type, std::move(results));
}

Handle concatenate(Type type, const Input* parts, std::size_t count, Where where) {
    // A braced list is already evaluated in order, and its first part has a more accurate line than the list.
    Operation operation(std::span(parts, count), count > 0 ? parts->where : where);
    Components components;
    for (Input part : std::span(parts, count)) {
        if (part.type.is_float() && type.is_integer()) {
            operation.recording.fail("a float meets a vector of integers here. Write cast<int>(x).");
        }
        part.type.scalar = type.scalar;
        std::ranges::copy(operation.operand(part), std::back_inserter(components));
    }
    if (components.size() != type.components && components.size() != 1) {
        operation.recording.fail(
            fmt::format("this vector needs {} components. Give them all, or one for all.", type.components));
    }
    const isa::Value repeated = components.front();
    components.resize(type.components, repeated);
    return operation.result(type, std::move(components));
}

Handle swizzle(const Input& vector, std::initializer_list<unsigned> components) {
    Operation operation({vector}, vector.where);
    const Type type{vector.type.scalar, static_cast<unsigned>(components.size())};
    return operation.result(type, operation.pick(operation.operand(vector), components));
}

std::size_t position() {
    return Recording::current() != nullptr ? Recording::current()->tape.size() : 0;
}

Handle short_circuit(bool is_and, const Input& left, std::size_t right_begins, const Input& right) {
    Operation operation({left, right}, left.where);
    Recording& recording = operation.recording;
    if (const Expression* const computed = operation.temporary(right)) {
        right_begins = std::min(right_begins, computed->begin);
    }
    if (!needs_guard(std::span(recording.tape).subspan(right_begins))) {
        const isa::Opcode opcode = is_and ? isa::Opcode::bit_and : isa::Opcode::bit_or;
        return operation.result(left.type,
                                for_each_component(recording, opcode, operands_of(operation, {left, right})));
    }
    const bool has_statements = recording.statements_end > right_begins;
    Tape guarded = cut(recording.tape, right_begins, recording.tape.size());
    const Components result = new_registers(recording, left.type);
    replay(operation, {}, left, result);
    recording.mark(Entry::Kind::begin_if, result);
    if (!is_and) {
        recording.mark(Entry::Kind::begin_else);
    }
    replay(operation, std::move(guarded), right, result);
    recording.mark(Entry::Kind::end_if);
    if (has_statements) {
        recording.end_statement();
    }
    return operation.result(left.type, result);
}

Handle choose(const Input& condition, const Input& if_true, const Input& if_false, Where where) {
    Operation operation({condition, if_true, if_false}, where);
    Recording& recording = operation.recording;
    const Type type = if_true.type;
    const bool is_lazy =
        operation.is_in_order && condition.type.components == 1 &&
        (needs_guard(entries_of(operation, if_true)) || needs_guard(entries_of(operation, if_false)));
    if (!is_lazy) {
        const Operands operands{
            operation.converted(condition, {Scalar::boolean, type.components}, Rounding::standard),
            operation.operand(if_true), operation.operand(if_false)};
        return operation.result(type, for_each_component(recording, isa::Opcode::select, operands));
    }
    Tape false_arm = cut_out(operation, if_false);
    Tape true_arm = cut_out(operation, if_true);
    const Components results = new_registers(recording, type);
    recording.mark(Entry::Kind::begin_if, operation.operand(condition));
    replay(operation, std::move(true_arm), if_true, results);
    recording.mark(Entry::Kind::begin_else);
    replay(operation, std::move(false_arm), if_false, results);
    recording.mark(Entry::Kind::end_if);
    return operation.result(type, results);
}

} // namespace stagesim::dsl::detail
