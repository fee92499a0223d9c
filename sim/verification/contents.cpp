#include "sim/verification/contents.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/inputs/patterns.hpp"
#include "sim/inputs/recipe.hpp"
#include "sim/inputs/scalar.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

namespace stagesim::sim::verification {
namespace {

/// It holds every integer of 64 bits.
using Number = long double;

/// The numbers that one field of a buffer's elements may hold.
struct Interval {
    Number low = 0;
    Number high = 0;
    bool is_whole = true;
};

Number largest_float(isa::Type type) {
    constexpr Number largest_half = 65504;
    if (type == isa::Type::f16) {
        return largest_half;
    }
    return type == isa::Type::f32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

Interval interval_of(const isa::Field& field, const FreeBuffer& buffer) {
    const Number largest = isa::value_mask(field.type) >> (field.is_unsigned ? 0 : 1);
    Interval own = isa::is_float(field.type)
                       ? Interval{-largest_float(field.type), largest_float(field.type), false}
                       : Interval{field.is_unsigned ? 0 : -largest - 1, largest};
    if (buffer.bounds) {
        const auto [low, high] = *buffer.bounds;
        own.low = std::max<Number>(own.low, own.is_whole ? std::ceil(low) : low);
        own.high = std::min<Number>(own.high, own.is_whole ? std::floor(high) : high);
    }
    if (own.low > own.high) {
        throw Error(fmt::format("argument {}: no {} lies within {}..{}", buffer.name,
                                inputs::type_name(field), buffer.bounds->first, buffer.bounds->second));
    }
    return own;
}

class Filler {
public:
    Filler(std::span<std::byte> memory, const isa::ElementType& element, const FreeBuffer& buffer,
           const TellingValues& telling)
        : memory_(memory), element_(element), buffer_(buffer), telling_(telling.compared),
          constants_(telling.constants), count_(memory.size() / element.bytes * element.fields.size()) {
        for (const isa::Field& field : count_ == 0 ? std::span<const isa::Field>() : element.fields) {
            intervals_.push_back(field.type == isa::Type::pointer ? Interval{} : interval_of(field, buffer));
        }
    }

    void fill(const Contents& contents) {
        seed_ = contents.seed;
        engine_.seed(seed_);
        if (contents.pattern == Pattern::random && !buffer_.bounds) {
            inputs::fill_random(memory_, element_, std::to_string(seed_));
        } else {
            for (std::size_t position = 0; position < count_; ++position) {
                put(position, number_at(contents.pattern, position));
            }
        }
        for (const std::uint64_t change : count_ == 0 ? std::span<const std::uint64_t>() : contents.changes) {
            engine_.seed(change);
            const std::size_t first = engine_() % count_;
            const std::size_t length = std::size_t{1} << engine_() % std::bit_width(count_);
            const Number number = telling_number(engine_(), interval_at(first));
            for (std::size_t position = first; position < std::min(first + length, count_); ++position) {
                put(position, number);
            }
        }
    }

private:
    const Interval& interval_at(std::size_t position) const {
        return intervals_[position % intervals_.size()];
    }

    void put(std::size_t position, Number number) {
        const isa::Field& field = element_.fields[position % element_.fields.size()];
        const Interval& interval = interval_at(position);
        std::byte* const element = &memory_[position / element_.fields.size() * element_.bytes];
        if (!std::isfinite(number) && !interval.is_whole && !buffer_.bounds) {
            inputs::store_field(element, field, isa::float_bits(field.type, number));
            return;
        }
        number = std::clamp(std::isnan(number) ? 0 : number, interval.low, interval.high);
        // Rounding toward the middle keeps a float within its bounds.
        const isa::Rounding inward =
            number > (interval.low + interval.high) / 2 ? isa::Rounding::down : isa::Rounding::up;
        const std::uint64_t whole =
            number < 0 ? static_cast<std::int64_t>(number) : static_cast<std::uint64_t>(number);
        inputs::store_field(
            element, field,
            interval.is_whole
                ? whole
                : isa::float_bits(field.type, number, buffer_.bounds ? inward : isa::Rounding::standard));
    }

    /// From 0 up to 1. The standard fixes the engine's output, but not that of its distributions.
    Number fraction() {
        return std::ldexp(static_cast<Number>(engine_()), -std::numeric_limits<std::uint64_t>::digits);
    }

    Number between(const Interval& interval, Number share) const {
        return interval.is_whole ? interval.low + std::floor(share * (interval.high - interval.low + 1))
                                 : interval.low + share * (interval.high - interval.low);
    }

    Number telling_number(std::uint64_t choice, const Interval& interval) const {
        choice %= telling_.size() + (buffer_.bounds ? 2 : 0);
        if (choice < telling_.size()) {
            return telling_[choice];
        }
        return choice == telling_.size() ? interval.high : interval.low;
    }

    /// Numbers count up by ones, unless bounds leave no room for that.
    Number in_order(std::size_t rank, const Interval& interval) const {
        const auto own = static_cast<Number>(rank);
        return buffer_.bounds ? between(interval, own / static_cast<Number>(count_)) : own;
    }

    Number wide_number(const Interval& interval) {
        const int magnitudes = std::ilogb(std::max<Number>({interval.high, -interval.low, 1})) + 1;
        const int exponent =
            static_cast<int>(engine_() % magnitudes) - (interval.is_whole ? 0 : magnitudes / 2);
        return std::ldexp(engine_() % 2 == 0 ? 1 + fraction() : -1 - fraction(), exponent);
    }

    Number number_at(Pattern pattern, std::size_t position) {
        constexpr unsigned one_in = 16;
        constexpr Number largest_small = 8;
        constexpr Number infinity = std::numeric_limits<Number>::infinity();
        const Interval& interval = interval_at(position);
        const std::uint64_t tied = 2 + seed_ % 3;
        const std::array extremes{interval.low,
                                  interval.high,
                                  Number{0},
                                  Number{-1},
                                  infinity,
                                  -infinity,
                                  std::numeric_limits<Number>::quiet_NaN()};
        switch (pattern) {
        case Pattern::zeros:
            return 0;
        case Pattern::equal:
            return telling_number(seed_, interval);
        case Pattern::ascending:
            return in_order(position, interval);
        case Pattern::random:
            return between(interval, fraction());
        case Pattern::descending:
            return in_order(count_ - 1 - position, interval);
        case Pattern::ties:
            return in_order(engine_() % tied * count_ / tied, interval);
        case Pattern::sorted_ties:
            return in_order(position * tied / count_ * count_ / tied, interval);
        case Pattern::skewed:
            return engine_() % one_in != 0 ? telling_number(seed_, interval)
                                           : in_order(engine_() % count_, interval);
        case Pattern::telling:
            return telling_number(engine_(), interval);
        case Pattern::constant:
            return constants_.empty() ? 0 : constants_[seed_ % constants_.size()];
        case Pattern::small:
            return between({-largest_small, largest_small, interval.is_whole}, fraction());
        case Pattern::wide:
            return wide_number(interval);
        case Pattern::extreme:
            break;
        }
        // The first seeds give each extreme alone.
        return extremes[seed_ < extremes.size() ? seed_ : engine_() % extremes.size()];
    }

    std::span<std::byte> memory_;
    const isa::ElementType& element_;
    const FreeBuffer& buffer_;
    std::span<const double> telling_;
    std::span<const double> constants_;
    /// The number of scalars.
    std::size_t count_;
    std::vector<Interval> intervals_;
    std::uint64_t seed_ = 0;
    std::mt19937_64 engine_;
};

std::string exact_text(const std::byte* element, const isa::Field& field) {
    const std::uint64_t bits = inputs::load_field(element, field);
    if (!isa::is_float(field.type)) {
        return inputs::scalar_text(bits, field);
    }
    const double number = isa::float_value(field.type, bits);
    return field.type == isa::Type::f64 ? fmt::format("{}", number)
                                        : fmt::format("{}", static_cast<float>(number));
}

std::string list_of(std::span<const std::byte> memory, const isa::ElementType& element) {
    std::vector<std::string> numbers;
    for (std::size_t offset = 0; offset < memory.size(); offset += element.bytes) {
        for (const isa::Field& field : element.fields) {
            numbers.push_back(exact_text(&memory[offset], field));
        }
    }
    return fmt::format("{}", fmt::join(numbers, ","));
}

bool gives(const isa::Parameter& slot, const std::string& text, std::span<const std::byte> memory) {
    try {
        const inputs::Recipe recipe = inputs::parse_argument(slot, text);
        std::vector<std::byte> bytes(recipe.bytes);
        if (recipe.fill) {
            recipe.fill(bytes);
        }
        return std::ranges::equal(bytes, memory);
    } catch (const Error&) {
        return false;
    }
}

} // namespace

void fill(std::span<std::byte> memory, const isa::ElementType& element, const FreeBuffer& buffer,
          const Contents& contents, const TellingValues& telling) {
    Filler(memory, element, buffer, telling).fill(contents);
}

std::optional<std::string> recipe_for(std::span<const std::byte> memory, const isa::Parameter& slot,
                                      const FreeBuffer& buffer, const Contents& contents) {
    constexpr std::size_t longest_list = 32;
    const isa::ElementType element = inputs::element_of(slot);
    std::vector<std::string> recipes{"zeros:" + buffer.count, "iota:" + buffer.count,
                                     fmt::format("random:{}:{}", buffer.count, contents.seed)};
    if (!memory.empty()) {
        recipes.push_back(
            fmt::format("fill:{}:{}", buffer.count, list_of(memory.first(element.bytes), element)));
    }
    // A list cannot say which type a pointer of PTX leads to.
    const bool names_type = buffer.count.find(':') != std::string::npos;
    if (memory.size() / element.bytes * element.fields.size() <= longest_list && !names_type) {
        recipes.push_back(list_of(memory, element));
    }
    const auto found =
        std::ranges::find_if(recipes, [&](const std::string& recipe) { return gives(slot, recipe, memory); });
    return found == recipes.end() ? std::nullopt : std::optional(*found);
}

} // namespace stagesim::sim::verification
