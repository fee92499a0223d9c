#include "tools/cli/study/output_sketch.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/inputs/scalar.hpp"
#include "tools/cli/request/digest.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

namespace stagesim::tools::study {
namespace {

constexpr std::size_t sums_per_sketch = 4;
constexpr unsigned weight_bits = 64 / sums_per_sketch;
/// Larger numbers are markers such as FLT_MAX, beside which any difference would look like rounding.
constexpr double largest_rounded = 1e30;

/// The share of the output's length by which rounding may move it: a few units in the last place for a half,
/// and a hundred or more for the wider types.
double relative_tolerance(isa::Type type) {
    if (type == isa::Type::f16) {
        return 2e-3;
    }
    return type == isa::Type::f32 ? 1e-5 : 1e-12;
}

struct FloatSums {
    void add(double number, std::uint64_t random_bits) {
        constexpr std::uint64_t weights = std::uint64_t{1} << weight_bits;
        for (double& sum : sums) {
            const double weight = 2 * static_cast<double>(random_bits % weights) / weights - 1;
            sum += weight * number;
            random_bits /= weights;
        }
        squares += number * number;
    }

    std::vector<double> sums = std::vector<double>(sums_per_sketch);
    double squares = 0;
};

} // namespace

void OutputSketch::add_buffer(std::span<const std::byte> bytes, const isa::ElementType& element) {
    if (std::ranges::none_of(element.fields, [](const isa::Field& field) { return is_float(field.type); })) {
        exact = request::digest(exact + request::digest(bytes));
        return;
    }
    // What is left of the buffer once the rounded floats and the padding are zero.
    std::vector<std::byte> rest(bytes.size());
    std::map<isa::Type, FloatSums> by_type;
    std::mt19937_64 weights;
    for (std::size_t start = 0; start + element.bytes <= bytes.size(); start += element.bytes) {
        for (const isa::Field& field : element.fields) {
            const std::uint64_t bits = sim::inputs::load_field(&bytes[start], field);
            const double number = isa::is_float(field.type) ? isa::float_value(field.type, bits) : 0;
            const std::uint64_t random_bits = weights();
            if (isa::is_float(field.type) && std::abs(number) <= largest_rounded) {
                by_type[field.type].add(number, random_bits);
            } else {
                // All NaNs are alike.
                sim::inputs::store_field(&rest[start], field, std::isnan(number) ? ~std::uint64_t{0} : bits);
            }
        }
    }
    exact = request::digest(exact + request::digest(rest));
    for (const auto& [type, sums] : by_type) {
        floats.push_back({sums.sums, relative_tolerance(type) * std::sqrt(sums.squares)});
    }
}

bool agree(const OutputSketch& a, const OutputSketch& b) {
    const auto are_near = [](const OutputSketch::Floats& first, const OutputSketch::Floats& second) {
        const double tolerance = std::min(first.tolerance, second.tolerance);
        return std::ranges::equal(first.sums, second.sums,
                                  [=](double x, double y) { return std::abs(x - y) <= tolerance; });
    };
    return a.exact == b.exact && std::ranges::equal(a.floats, b.floats, are_near);
}

} // namespace stagesim::tools::study
