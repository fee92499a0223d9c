#include "isa/frontends/clang/opencl/scalars.hpp"

#include "isa/frontends/clang/opencl/builtin.hpp"

#include <numbers>

namespace stagesim::isa::opencl {
namespace {

language::Term absolute_difference(Arguments x) {
    const language::Term larger = x[0].max(x[1]);
    return larger - x[0].min(x[1]);
}

/// The mean without overflow: the bits that both operands have, plus half of the bits in which they differ.
language::Term halving_add(Arguments x) {
    const language::Term shared = x[0] & x[1];
    return shared + ((x[0] ^ x[1]) >> 1);
}

language::Term rounded_halving_add(Arguments x) {
    const language::Term either = x[0] | x[1];
    return either - ((x[0] ^ x[1]) >> 1);
}

/// Computes in two words, and saturates unless the upper word is just the extension of the lower.
language::Term multiply_add_saturating(Arguments x) {
    const auto extension = [](const language::Term& word) {
        return word.is_signed() ? word >> (word.width() - 1) : word.constant(0);
    };
    const language::Term low = x[0] * x[1] + x[2];
    const language::Term carry = (low.as_unsigned() < x[2]).convert(low.type());
    const language::Term product_high = x[0].multiply_high(x[1]);
    const language::Term high = product_high + extension(x[2]) + carry;
    const language::Term limit = (high < 0).choose(low.lowest_integer(), low.highest_integer());
    return high.equals(extension(low)).choose(low, limit);
}

language::Term upsample(Arguments x) {
    const Type wide = language::integer_of_bits(2 * x[0].width());
    const language::Term high = x[0].convert(wide) << x[0].width();
    return high | x[1].as_unsigned().convert(wide);
}

language::Term smooth_step(Arguments x) {
    const language::Term range = x[1] - x[0];
    const language::Term t = ((x[2] - x[0]) / range).max(0).min(1);
    const language::Term square = t * t;
    return square * t.fma(-2, 3);
}

language::Term sign_of(Arguments x) {
    const language::Term unit = x[0].constant(1).with_sign_of(x[0]);
    const language::Term signed_value = x[0].equals(0).choose(x[0], unit);
    return x[0].is_nan().choose(x[0].constant(0), signed_value);
}

language::Term select_bits(Arguments x) {
    const language::Term first = x[0].bits();
    const language::Term differing = first ^ x[1].bits();
    return (first ^ (differing & x[2].bits())).reinterpret(x[0].type());
}

const ScalarFunctions& integer_functions() {
    static const ScalarFunctions table{
        {"abs",
         [](Arguments x) {
             return x[0].abs();
         }},
        {"abs_diff", absolute_difference},
        {"add_sat",
         [](Arguments x) {
             return x[0].add_saturating(x[1]);
         }},
        {"sub_sat",
         [](Arguments x) {
             return x[0].subtract_saturating(x[1]);
         }},
        {"hadd", halving_add},
        {"rhadd", rounded_halving_add},
        {"clz",
         [](Arguments x) {
             return x[0].apply(Opcode::leading_zeros);
         }},
        {"ctz",
         [](Arguments x) {
             return x[0].apply(Opcode::trailing_zeros);
         }},
        {"popcount",
         [](Arguments x) {
             return x[0].apply(Opcode::population_count);
         }},
        {"bit_reverse",
         [](Arguments x) {
             return x[0].apply(Opcode::reverse_bits);
         }},
        {"rotate",
         [](Arguments x) {
             return x[0].apply(Opcode::rotate_left, {x[1]});
         }},
        {"mul_hi",
         [](Arguments x) {
             return x[0].multiply_high(x[1]);
         }},
        {"mad_hi",
         [](Arguments x) {
             return x[0].multiply_high(x[1]) + x[2];
         }},
        {"mad_sat", multiply_add_saturating},
        {"mul24",
         [](Arguments x) {
             return x[0] * x[1];
         }},
        {"mad24",
         [](Arguments x) {
             return x[0].apply(Opcode::multiply_add, {x[1], x[2]});
         }},
        {"upsample", upsample},
    };
    return table;
}

const ScalarFunctions& common_functions() {
    constexpr double degrees_per_radian = 180 / std::numbers::pi;
    static const ScalarFunctions table{
        {"min",
         [](Arguments x) {
             return x[0].min(x[1]);
         }},
        {"max",
         [](Arguments x) {
             return x[0].max(x[1]);
         }},
        {"clamp",
         [](Arguments x) {
             return x[0].max(x[1]).min(x[2]);
         }},
        {"degrees",
         [](Arguments x) {
             return x[0] * degrees_per_radian;
         }},
        {"radians",
         [](Arguments x) {
             return x[0] * (1 / degrees_per_radian);
         }},
        {"mix",
         [](Arguments x) {
             return (x[1] - x[0]).fma(x[2], x[0]);
         }},
        {"step",
         [](Arguments x) {
             return (x[1] < x[0]).choose(x[1].constant(0), 1);
         }},
        {"smoothstep", smooth_step},
        {"sign", sign_of},
    };
    return table;
}

const ScalarFunctions& relational_functions() {
    static const ScalarFunctions table{
        {"isequal",
         [](Arguments x) {
             return x[0].equals(x[1]);
         }},
        {"isnotequal",
         [](Arguments x) {
             return x[0].differs_from(x[1]);
         }},
        {"isgreater",
         [](Arguments x) {
             return x[0] > x[1];
         }},
        {"isgreaterequal",
         [](Arguments x) {
             return x[0] >= x[1];
         }},
        {"isless",
         [](Arguments x) {
             return x[0] < x[1];
         }},
        {"islessequal",
         [](Arguments x) {
             return x[0] <= x[1];
         }},
        {"islessgreater",
         [](Arguments x) {
             return (x[0] - x[1]).abs() > 0;
         }},
        {"isfinite",
         [](Arguments x) {
             return x[0].is_finite();
         }},
        {"isinf",
         [](Arguments x) {
             return x[0].is_infinite();
         }},
        {"isnan",
         [](Arguments x) {
             return x[0].is_nan();
         }},
        {"isnormal",
         [](Arguments x) {
             return x[0].is_normal();
         }},
        {"isordered",
         [](Arguments x) {
             return ~x[0].is_unordered_with(x[1]);
         }},
        {"isunordered",
         [](Arguments x) {
             return x[0].is_unordered_with(x[1]);
         }},
        {"signbit",
         [](Arguments x) {
             return x[0].sign_bit();
         }},
        {"bitselect", select_bits},
    };
    return table;
}

template <class Function>
language::Components for_each_component(const BuiltinCall& call, Function function) {
    const std::vector<Type>& types = call.call.result_types;
    language::Components results;
    for (const Type type : types) {
        language::Term result =
            function(component_terms(call.builder, call.call, results.size(), call.is_signed));
        if (result.type() == Type::predicate) {
            // True is 1 in a scalar, and all ones in a vector.
            result = result.as_signed(types.size() > 1).convert(type);
        }
        results.push_back(result.value());
    }
    return results;
}

language::Components with_second_result(const BuiltinCall& call, TwoResultFunctions::mapped_type function) {
    language::Components seconds;
    language::Components firsts = for_each_component(call, [&](Arguments x) {
        const auto [first, second] = function(x);
        seconds.push_back(second.value());
        return first;
    });
    const std::uint32_t alignment = size_of(seconds.at(0).type) * std::bit_ceil(seconds.size());
    call.builder.store(call.value(call.argument_count() - 1), seconds, {.alignment = alignment});
    return firsts;
}

} // namespace

std::optional<language::Components> scalar_function(const BuiltinCall& call) {
    std::string_view name = call.name;
    const Attributes precision{.is_approximate = consume(name, "native_") || consume(name, "half_")};
    if (precision.is_approximate && (name == "divide" || name == "recip")) {
        return for_each_component(call, [&](Arguments x) {
            return (x.size() == 1 ? x[0].constant(1) : x[0])
                .apply(Opcode::float_divide, {x.back()}, precision);
        });
    }
    if (const auto opcode =
            language::float_opcode_named(precision.is_approximate && name == "powr" ? "pow" : name)) {
        return for_each_component(call,
                                  [&](Arguments x) { return language::apply_to_all(*opcode, x, precision); });
    }
    for (const ScalarFunctions* table :
         {&integer_functions(), &common_functions(), &relational_functions(), &math_functions()}) {
        if (const auto found = table->find(name); found != table->end()) {
            return for_each_component(call, found->second);
        }
    }
    if (const auto found = two_result_math_functions().find(name);
        found != two_result_math_functions().end()) {
        return with_second_result(call, found->second);
    }
    return std::nullopt;
}

} // namespace stagesim::isa::opencl
