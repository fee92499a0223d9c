#include "isa/frontends/clang/language/intrinsics.hpp"

#include "isa/frontends/clang/language/printing.hpp"
#include "isa/frontends/clang/language/term.hpp"

#include <fmt/format.h>
#include <set>

namespace stagesim::isa::language {
namespace {

using Terms = const std::vector<Term>&;

template <Opcode opcode>
Term unary(Terms x) {
    return x[0].apply(opcode);
}

template <Opcode opcode>
Term binary(Terms x) {
    return x[0].apply(opcode, {x[1]});
}

Term swap_bytes(Terms x) {
    constexpr std::int64_t last_byte_first = 0x0123;
    if (x[0].type() == Type::i32) {
        return x[0].apply(Opcode::permute_bytes, {x[0], x[0].constant(last_byte_first)});
    }
    Term swapped = x[0].constant(0);
    for (unsigned shift = 0; shift < x[0].width(); shift += 8) {
        swapped = swapped | ((x[0].as_unsigned() >> shift) & 0xFF) << (x[0].width() - 8 - shift);
    }
    return swapped;
}

// Shifting by one and then by the count's complement is right for a count of zero, too.
Term funnel_shift_left(Terms x) {
    if (x[0].type() == Type::i32) {
        return x[1].apply(Opcode::funnel_shift_left, {x[0], x[2]});
    }
    const Term high = x[0] << x[2];
    return high | (x[1].as_unsigned() >> 1).apply(Opcode::shift_right_unsigned, {~x[2]});
}

Term funnel_shift_right(Terms x) {
    if (x[0].type() == Type::i32) {
        return x[1].apply(Opcode::funnel_shift_right, {x[0], x[2]});
    }
    const Term low = x[1].as_unsigned() >> x[2];
    return low | (x[0] << 1).apply(Opcode::shift_left, {~x[2]});
}

/// `llvm.is.fpclass`. The mask's bits are two kinds of NaN, then the classes from negative to positive
/// infinity.
Term is_in_float_class(Terms x) {
    const std::uint64_t mask = x[1].value().bits;
    const Term negative = x[0].sign_bit();
    const Term zero = x[0].equals(0);
    const Term normal = x[0].is_normal();
    const std::array by_magnitude{x[0].is_infinite(), normal, x[0].is_finite() ^ (normal | zero), zero};
    Term result = (mask & 3U) != 0 ? x[0].is_nan() : zero.constant(0);
    for (unsigned rank = 0; rank < by_magnitude.size(); ++rank) {
        const bool if_negative = (mask >> (2 + rank) & 1U) != 0;
        const bool if_positive = (mask >> (9 - rank) & 1U) != 0;
        if (if_negative && if_positive) {
            result = result | by_magnitude[rank];
        } else if (if_negative || if_positive) {
            result = result | (by_magnitude[rank] & (if_negative ? negative : ~negative));
        }
    }
    return result;
}

Term first_argument(Terms x) {
    return x[0];
}

const std::map<std::string_view, Term (*)(Terms)>& componentwise_intrinsics() {
    static const std::map<std::string_view, Term (*)(Terms)> table{
        {"fmuladd",
         [](Terms x) {
             return x[0].fma(x[1], x[2]);
         }},
        {"fma",
         [](Terms x) {
             return x[0].fma(x[1], x[2]);
         }},
        {"fabs", unary<Opcode::float_absolute>},
        {"roundeven", unary<Opcode::rint>},
        {"nearbyint", unary<Opcode::rint>},
        {"minnum", binary<Opcode::float_minimum>},
        {"maxnum", binary<Opcode::float_maximum>},
        {"copysign", binary<Opcode::copy_sign>},
        {"ldexp",
         [](Terms x) {
             return x[0].apply(Opcode::ldexp, {x[1].convert(x[0].type())});
         }},
        {"powi",
         [](Terms x) {
             return x[0].apply(Opcode::pow, {x[1].convert(x[0].type())});
         }},
        {"is.fpclass", is_in_float_class},
        {"abs", unary<Opcode::absolute>},
        {"smin", binary<Opcode::minimum_signed>},
        {"smax", binary<Opcode::maximum_signed>},
        {"umin", binary<Opcode::minimum_unsigned>},
        {"umax", binary<Opcode::maximum_unsigned>},
        {"sadd.sat",
         [](Terms x) {
             return x[0].add_saturating(x[1]);
         }},
        {"ssub.sat",
         [](Terms x) {
             return x[0].subtract_saturating(x[1]);
         }},
        {"uadd.sat",
         [](Terms x) {
             return x[0].as_unsigned().add_saturating(x[1].as_unsigned());
         }},
        {"usub.sat",
         [](Terms x) {
             return x[0].as_unsigned().subtract_saturating(x[1].as_unsigned());
         }},
        {"ctpop", unary<Opcode::population_count>},
        {"ctlz", unary<Opcode::leading_zeros>},
        {"cttz", unary<Opcode::trailing_zeros>},
        {"bitreverse", unary<Opcode::reverse_bits>},
        {"bswap", swap_bytes},
        {"fshl", funnel_shift_left},
        {"fshr", funnel_shift_right},
        {"expect", first_argument},
        {"expect.with.probability", first_argument},
        {"canonicalize", first_argument},
        {"launder.invariant.group", first_argument},
    };
    return table;
}

Components with_overflow(Builder& builder, const Call& call, std::string_view name) {
    const std::vector<Term> x = component_terms(builder, call, 0, name.starts_with('s'));
    name.remove_prefix(1);
    if (name.starts_with("mul")) {
        const Term low = x[0] * x[1];
        const Term extension = low.is_signed() ? low >> (low.width() - 1) : low.constant(0);
        return Components{low.value(), x[0].multiply_high(x[1]).differs_from(extension).value()};
    }
    const bool adds = name.starts_with("add");
    const Term wrapped = adds ? x[0] + x[1] : x[0] - x[1];
    const Term saturated = adds ? x[0].add_saturating(x[1]) : x[0].subtract_saturating(x[1]);
    return Components{wrapped.value(), wrapped.differs_from(saturated).value()};
}

std::optional<Components> translate_intrinsic(Builder& builder, const Call& call, std::string_view name) {
    static const std::set<std::string_view> hints{"assume",        "donothing",       "lifetime.start",
                                                  "lifetime.end",  "invariant.start", "prefetch",
                                                  "var.annotation"};
    if (hints.contains(name)) {
        return Components(call.result_types.size(), Value::immediate(Type::pointer, 0));
    }
    if (name.ends_with("trap")) {
        builder.effect(Opcode::trap, {}, {.text = "the kernel trapped"});
        return Components{};
    }
    if (name == "is.constant") {
        return Components{Value::predicate(call.arguments[0].components.at(0).is_immediate())};
    }
    if (name.ends_with(".with.overflow")) {
        return with_overflow(builder, call, name);
    }
    const auto entry = componentwise_intrinsics().find(name);
    const std::optional<Opcode> opcode = float_opcode_named(name);
    if (entry == componentwise_intrinsics().end() && !opcode) {
        return std::nullopt;
    }
    Components results;
    for (std::size_t component = 0; component < call.result_types.size(); ++component) {
        const std::vector<Term> x = component_terms(builder, call, component, true);
        results.push_back(opcode ? apply_to_all(*opcode, x).value() : entry->second(x).value());
    }
    return results;
}

} // namespace

std::optional<Components> translate_common_call(Builder& builder, const Call& call) {
    if (call.symbol == "printf") {
        return translate_printf(builder, call);
    }
    if (call.name == "wait_ack" && call.arguments.empty()) {
        builder.effect(Opcode::wait_ack);
        return Components{};
    }
    if (call.symbol == "__assert_fail" && !call.arguments.empty()) {
        builder.effect(Opcode::trap, {},
                       {.text = fmt::format("assert({})", call.arguments[0].text.value_or("..."))});
        return Components{};
    }
    if (call.symbol == failed_call_function) {
        builder.effect(Opcode::trap, {},
                       {.text = "a call through a pointer that leads to no function of its type, or that is "
                                "recursive, which is not supported"});
        return Components{};
    }
    constexpr std::string_view prefix = "llvm.";
    if (!call.name.starts_with(prefix)) {
        return std::nullopt;
    }
    return translate_intrinsic(builder, call, std::string_view(call.name).substr(prefix.size()));
}

bool takes_strings_as_text(std::string_view name) {
    return name == "printf" || name.starts_with("__");
}

} // namespace stagesim::isa::language
