#include "sim/trials/history/steps/step_log.hpp"

namespace stagesim::sim::history {
namespace {

/// The quotient rounded down, and the remainder that goes with it.
std::pair<std::int64_t, std::int64_t> divide_down(std::int64_t number, std::int64_t divisor) {
    const std::int64_t rest = (number % divisor + divisor) % divisor;
    return {(number - rest) / divisor, rest};
}

} // namespace

std::int64_t LoggedArray::cell_at(std::int64_t offset) const {
    const auto [index, rest] = divide_down(offset, element.bytes);
    const auto after = std::ranges::upper_bound(element.fields, rest, {}, &isa::Field::offset);
    return index * std::ssize(element.fields) + std::max<std::int64_t>(after - element.fields.begin() - 1, 0);
}

std::int64_t LoggedArray::offset_of(std::int64_t cell) const {
    return divide_down(cell, std::ssize(element.fields)).first * element.bytes + field_of(cell).offset;
}

const isa::Field& LoggedArray::field_of(std::int64_t cell) const {
    return element.fields[divide_down(cell, std::ssize(element.fields)).second];
}

} // namespace stagesim::sim::history
