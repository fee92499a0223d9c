#include "isa/frontends/clang/language/term.hpp"

#include <algorithm>

namespace stagesim::isa::language {

std::optional<Opcode> float_opcode_named(std::string_view name) {
    const auto found = std::ranges::find(opcode_table, name, &OpcodeInfo::name);
    if (found == opcode_table.end() || !takes_floats(found->domain) || found->unit == Unit::floating ||
        found == &info(Opcode::ldexp)) {
        return std::nullopt;
    }
    return static_cast<Opcode>(found - opcode_table.begin());
}

Term apply_to_all(Opcode opcode, const std::vector<Term>& operands, Attributes attributes) {
    return operands.size() == 1 ? operands[0].apply(opcode, {}, std::move(attributes))
                                : operands.at(0).apply(opcode, {operands.at(1)}, std::move(attributes));
}

std::vector<Term> component_terms(Builder& builder, const Call& call, std::size_t component, bool is_signed) {
    std::vector<Term> terms;
    terms.reserve(call.arguments.size());
    for (const CallArgument& argument : call.arguments) {
        terms.emplace_back(builder, argument.components.at(argument.components.size() == 1 ? 0 : component),
                           is_signed);
    }
    return terms;
}

Components reinterpret(Builder& builder, const Components& source, const std::vector<Type>& targets) {
    const unsigned source_bits = bits_of(source.front().type);
    const unsigned target_bits = bits_of(targets.front());
    const Type target_integer = integer_of_bits(target_bits);
    Components results;
    for (unsigned first_bit = 0; results.size() < targets.size(); first_bit += target_bits) {
        const auto source_at = [&](unsigned bit) {
            return Term(builder, source.at(bit / source_bits), false);
        };
        Term piece = source_at(first_bit);
        if (source_bits != target_bits) {
            piece = first_bit % source_bits == 0 ? piece.bits() : piece.bits() >> first_bit % source_bits;
            piece = piece.convert(target_integer);
        }
        for (unsigned shift = source_bits; shift < target_bits; shift += source_bits) {
            piece = piece | (source_at(first_bit + shift).bits().convert(target_integer) << shift);
        }
        results.push_back(piece.reinterpret(targets.front()).value());
    }
    return results;
}

} // namespace stagesim::isa::language
