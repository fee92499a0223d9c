#include "sim/timing/devices/routines.hpp"

#include <algorithm>
#include <cmath>

namespace stagesim::sim::devices {
namespace {

using isa::Opcode;

enum class Precision : std::uint8_t { half_precision, approximate, single_precision, double_precision };

struct Routine {
    Opcode opcode;
    Precision precision;
    double instructions;
    double busy;
    double latency;
};

constexpr auto routines = std::to_array<Routine>({
#define ROUTINE(opcode, precision, ...) {Opcode::opcode, Precision::precision, __VA_ARGS__},
#include "sim/timing/devices/routines.def"
#undef ROUTINE
});

/// The cosine of `sincos` shares the reduction of its argument with the sine.
constexpr double share_of_paired_routine = 0.25;

const Routine* find_routine(Opcode opcode, Precision precision) {
    const auto* const found = std::ranges::find_if(
        routines, [&](const Routine& each) { return each.opcode == opcode && each.precision == precision; });
    return found == routines.end() ? nullptr : found;
}

Precision precision_of(const isa::Instruction& instruction) {
    const isa::Type type = instruction.results[0].type;
    if (type != isa::Type::f32) {
        return type == isa::Type::f16 ? Precision::half_precision : Precision::double_precision;
    }
    return instruction.attributes.is_approximate ? Precision::approximate : Precision::single_precision;
}

/// The class by whose price a routine is scaled, and the function that this class stands for.
std::pair<CostClass, const Routine*> yardstick_for(const Routine& routine, CostClass own_class) {
    if (own_class == CostClass::double_divide) {
        return {own_class, find_routine(Opcode::float_divide, Precision::double_precision)};
    }
    if (routine.precision == Precision::double_precision) {
        return {CostClass::double_routine, find_routine(Opcode::exp, Precision::double_precision)};
    }
    if (own_class == CostClass::short_routine) {
        return {own_class, find_routine(Opcode::exp, Precision::single_precision)};
    }
    if (own_class == CostClass::long_routine) {
        return {own_class, find_routine(Opcode::pow, Precision::single_precision)};
    }
    // The rest are a few instructions around the special-function unit, or else polynomials.
    if (routine.instructions > routine.busy / 2 && routine.precision != Precision::approximate) {
        return {CostClass::routine, find_routine(Opcode::log, Precision::single_precision)};
    }
    return {CostClass::fast_routine, find_routine(Opcode::sin, Precision::approximate)};
}

} // namespace

Cost cost_of(const Device& device, const isa::Instruction& instruction) {
    const CostClass own_class = cost_class(instruction);
    const bool computes_float = isa::takes_floats(isa::info(instruction.opcode).domain);
    const Routine* const routine =
        computes_float ? find_routine(instruction.opcode, precision_of(instruction)) : nullptr;
    if (routine == nullptr) {
        return device.cost(own_class);
    }
    const auto [priced_class, yardstick] = yardstick_for(*routine, own_class);
    const double share = instruction.attributes.is_paired ? share_of_paired_routine : 1;
    const auto at_least_one = [](double amount) {
        return static_cast<unsigned>(std::max(std::lround(amount), 1L));
    };
    Cost cost = device.cost(priced_class);
    cost.instructions =
        at_least_one(share * cost.instructions * routine->instructions / yardstick->instructions);
    cost.busy *= share * routine->busy / yardstick->busy;
    cost.latency = at_least_one(share * cost.latency * routine->latency / yardstick->latency);
    return cost;
}

} // namespace stagesim::sim::devices
