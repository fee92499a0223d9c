#include "isa/frontends/dsl/operation.hpp"

#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/source_text.hpp"

#include <algorithm>

namespace stagesim::dsl::detail {

Operation::Operation(std::span<const Input> inputs, Where where)
    : recording(Recording::at(where)), begin(recording.tape.size()) {
    for (const Input& input : inputs) {
        if (!input.is_constant() && !input.is_temporary) {
            note_name(recording.find(input.handle));
        }
    }
    std::vector<Expression*> temporaries;
    for (const Input& input : inputs) {
        Expression* const expression = temporary(input);
        if (expression != nullptr && std::ranges::find(temporaries, expression) == temporaries.end()) {
            temporaries.push_back(expression);
            lend_line(*expression);
            begin = std::min(begin, expression->begin);
        }
    }
    if (where.line() == 0) {
        lineless_from_ = recording.tape.size();
    }
    is_in_order = begin >= recording.statements_end;
    if (is_in_order && !std::ranges::is_sorted(temporaries, {}, &Expression::end)) {
        put_in_order(temporaries);
    }
}

void Operation::lend_line(const Expression& expression) {
    const std::size_t end = std::min(expression.end, recording.tape.size());
    for (std::size_t index = expression.lineless_from.value_or(end); index < end; ++index) {
        recording.tape[index].instruction.location = recording.builder.location();
    }
}

void Operation::note_name(Expression& expression) {
    if (expression.is_named) {
        return;
    }
    expression.is_named = true;
    const std::string name = recording.name_for(expression);
    const isa::LocationId here = recording.builder.location();
    if (!name.empty() && here != expression.location && mentions(recording.line_at(here), name)) {
        recording.name_registers(expression.components, expression.type, name);
    }
}

/// Reorders the tape. Each temporary moves together with everything recorded since the previous one was
/// evaluated.
void Operation::put_in_order(const std::vector<Expression*>& temporaries) {
    std::vector<std::size_t> cuts{begin};
    for (const Expression* expression : temporaries) {
        cuts.push_back(std::min(expression->end, recording.tape.size()));
    }
    std::ranges::sort(cuts);

    Tape ordered;
    const auto tape = std::make_move_iterator(recording.tape.begin());
    for (Expression* expression : temporaries) {
        const auto cut = std::lower_bound(cuts.begin() + 1, cuts.end() - 1, expression->end);
        const std::size_t length = *cut - expression->begin;
        ordered.insert(ordered.end(), tape + cut[-1], tape + *cut);
        expression->end = begin + ordered.size();
        expression->begin = expression->end - length;
    }
    std::ranges::move(ordered, recording.tape.begin() + begin);
}

Expression* Operation::temporary(const Input& input) {
    if (input.is_constant()) {
        return nullptr;
    }
    Expression& expression = recording.find(input.handle);
    return input.is_temporary && !expression.is_named && expression.begin < expression.end ? &expression
                                                                                           : nullptr;
}

std::vector<isa::Bound> Operation::bounds_of(const Input& pointer) {
    return pointer.is_constant() ? std::vector<isa::Bound>() : recording.find(pointer.handle).bounds;
}

Type Operation::type_held_by(const Input& input) {
    return input.is_constant() ? input.type : recording.find(input.handle).type;
}

Components Operation::converted(const Input& input, Type type, Rounding rounding) {
    const Scalar from = type_held_by(input).scalar;
    Components components = input.is_constant() ? Components{constant_value(recording, input.constant, from)}
                                                : recording.find(input.handle).components;
    for (isa::Value& component : components) {
        component = convert_scalar(recording, component, from, type.scalar, rounding);
    }
    const isa::Value repeated = components.front();
    components.resize(type.components, repeated);
    return components;
}

Handle Operation::result(Type type, Components components, Expression details) {
    for (isa::Value& component : components) {
        if (recording.is_variable(component)) {
            component = recording.emit(isa::Opcode::move, component.type, {component});
        }
    }
    details.type = type;
    details.components = std::move(components);
    details.begin = begin;
    details.lineless_from = lineless_from_;
    return recording.add(std::move(details));
}

} // namespace stagesim::dsl::detail
