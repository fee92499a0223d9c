#include "sim/inputs/recipe.hpp"

#include "isa/program/builder.hpp"
#include "isa/program/image_text.hpp"
#include "sim/inputs/npy.hpp"
#include "sim/inputs/patterns.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/inputs/text.hpp"
#include "sim/inputs/untyped.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

std::uint64_t bytes_of_elements(std::string_view count, const isa::ElementType& element) {
    std::uint64_t bytes = 0;
    if (__builtin_mul_overflow(parse_count(count), element.bytes, &bytes)) {
        throw Error(fmt::format("{} elements are more than memory can hold", count));
    }
    return bytes;
}

/// The bytes of as many elements as the list fills. A single number stands for every scalar of one element.
std::vector<std::byte> parse_elements(std::string_view list, const isa::ElementType& element) {
    std::vector<std::string_view> numbers = split(list, ',');
    const std::size_t scalars = element.fields.size();
    if (numbers.size() == 1) {
        numbers.resize(scalars, trim(list));
    }
    if (numbers.size() % scalars != 0) {
        throw Error(
            fmt::format("one {} takes {} numbers, but {} were given", element.name, scalars, numbers.size()));
    }
    std::vector<std::byte> bytes(numbers.size() / scalars * element.bytes);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const isa::Field& field = element.fields[index % scalars];
        if (field.type != isa::Type::pointer) {
            store_field(&bytes[index / scalars * element.bytes], field, parse_scalar(numbers[index], field));
        }
    }
    return bytes;
}

Recipe repeated(std::vector<std::byte> pattern, std::uint64_t bytes) {
    pattern.resize(std::min<std::uint64_t>(pattern.size(), bytes));
    return {.bytes = bytes, .fill = [pattern = std::move(pattern)](std::span<std::byte> memory) {
                std::ranges::copy(pattern, memory.begin());
                repeat_first(memory, pattern.size());
            }};
}

Recipe parse_contents(const isa::Parameter& parameter, std::string_view text) {
    const isa::ElementType element = element_of(parameter);
    if (extension_of(text) == ".npy") {
        return read_npy(text, element);
    }
    if (text == "null" && parameter.kind == isa::Parameter::Kind::buffer) {
        return {.address = 0};
    }
    const std::vector<std::string_view> words = split(text, ':');
    if (const std::optional<isa::ElementType> named =
            words.size() > 2 ? find_element(words[1]) : std::nullopt) {
        isa::Parameter typed{.name = parameter.name,
                             .kind = isa::Parameter::Kind::buffer,
                             .element = is_bfloat(*named) ? isa::element_type(isa::Type::f32) : *named};
        const Recipe recipe = parse_contents(
            typed, fmt::format("{}:{}", words[0], fmt::join(words.begin() + 2, words.end(), ":")));
        return is_bfloat(*named) ? as_bfloats(recipe) : recipe;
    }
    const auto is = [&](std::string_view form, std::size_t size) {
        return words[0] == form && words.size() == size;
    };
    if (is("zeros", 2)) {
        return {.bytes = bytes_of_elements(words[1], element)};
    }
    if (is("noinit", 2) && parameter.kind == isa::Parameter::Kind::buffer) {
        return {.bytes = bytes_of_elements(words[1], element), .is_unwritten = true};
    }
    if (is("fill", 3)) {
        return repeated(parse_elements(words[2], element), bytes_of_elements(words[1], element));
    }
    if (is("iota", 2)) {
        return {.bytes = bytes_of_elements(words[1], element),
                .fill = [element](std::span<std::byte> memory) {
                    fill_counting(memory, element, 0);
                }};
    }
    if (is("random", 2) || is("random", 3)) {
        const std::string seed = is("random", 3) ? std::to_string(parse_count(words[2])) : parameter.name;
        return {.bytes = bytes_of_elements(words[1], element),
                .fill = [element, seed](std::span<std::byte> memory) {
                    fill_random(memory, element, seed);
                }};
    }
    // A lone number for a buffer is more likely meant as its size than as its only element.
    const bool is_aggregate = parameter.kind == isa::Parameter::Kind::aggregate;
    if (words.size() == 1 && (is_aggregate || text.find(',') != std::string_view::npos)) {
        std::vector<std::byte> elements = parse_elements(text, element);
        const std::size_t bytes = elements.size();
        return repeated(std::move(elements), bytes);
    }
    if (words.front() == "any") {
        throw Error("only 'stagesim verify' takes any contents: use that, or give random:N");
    }
    if (is_aggregate) {
        throw Error(fmt::format("{} is one {}: give its {} numbers with commas between them", parameter.name,
                                element.name, element.fields.size()));
    }
    throw Error(fmt::format("{} is a buffer of {}: give zeros:N, fill:N:V, iota:N, random:N, a list such as "
                            "1,2,3, a .npy file, @OTHER or null",
                            parameter.name, element.name));
}

bool is_count(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::int64_t parse_skipped(std::string_view text) {
    const std::uint64_t count = parse_count(text);
    if (count > isa::largest_array) {
        throw Error(fmt::format("no buffer has {} elements", count));
    }
    return static_cast<std::int64_t>(count);
}

/// "OTHER", "OTHER+K" or "OTHER-K"
Recipe parse_alias(std::string_view text) {
    const std::size_t sign = text.find_last_of("+-");
    Recipe recipe{.target = std::string(trim(text.substr(0, sign)))};
    if (recipe.target.empty() || is_count(recipe.target)) {
        throw Error("name the buffer that it points into, as in @in or @in+16, or give it one of its own, as "
                    "in zeros:80@16");
    }
    if (sign != std::string_view::npos) {
        recipe.skipped = parse_skipped(trim(text.substr(sign + 1))) * (text[sign] == '-' ? -1 : 1);
    }
    return recipe;
}

/// "@OTHER+K", or "ro:VALUE@K" with or without its mark and its offset.
Recipe parse_pointer(const isa::Parameter& parameter, std::string_view text) {
    if (text.starts_with('@')) {
        return parse_alias(text.substr(1));
    }
    auto permission = memory::Permission::read_write;
    if (text.starts_with("ro:") || text.starts_with("wo:")) {
        permission = text.starts_with("ro:") ? memory::Permission::read_only : memory::Permission::write_only;
        text.remove_prefix(text.find(':') + 1);
    }
    // The name of a file may hold the sign too.
    const std::size_t at = extension_of(text) == ".npy" ? std::string_view::npos : text.rfind('@');
    if (text.starts_with('@')) {
        throw Error("ro: and wo: hold for a whole buffer: put the mark on the argument that makes it");
    }
    Recipe recipe = parse_contents(parameter, trim(text.substr(0, at)));
    recipe.permission = permission;
    recipe.skipped = at == std::string_view::npos ? 0 : parse_skipped(trim(text.substr(at + 1)));
    return recipe;
}

} // namespace

isa::ElementType element_of(const isa::Parameter& parameter) {
    isa::ElementType element = parameter.element;
    if (element.bytes == 0) {
        return isa::element_type(isa::Type::i8, true);
    }
    if (element.fields.empty()) {
        for (std::uint32_t offset = 0; offset < element.bytes; ++offset) {
            element.fields.push_back({isa::Type::i8, true, offset});
        }
    }
    return element;
}

Recipe parse_argument(const isa::Parameter& parameter, std::string_view text) {
    const isa::ElementType element = element_of(parameter);
    text = trim(text);
    if (parameter.is_sampler) {
        return {.bits = isa::parse_sampler(text)};
    }
    if (parameter.kind == isa::Parameter::Kind::scalar) {
        return {.bits = parse_scalar(text, element.fields[0])};
    }
    if (parameter.kind == isa::Parameter::Kind::local_buffer) {
        constexpr std::string_view prefix = "local:";
        if (!text.starts_with(prefix)) {
            throw Error(fmt::format("{} points to local memory: give its number of elements as local:N",
                                    parameter.name));
        }
        return {.bytes = bytes_of_elements(text.substr(prefix.size()), element)};
    }
    if (parameter.kind == isa::Parameter::Kind::buffer) {
        return parse_pointer(parameter, text);
    }
    Recipe recipe = parse_contents(parameter, text);
    if (recipe.bytes != element.bytes) {
        throw Error(fmt::format("{} is one {}, but {} were given", parameter.name, element.name,
                                recipe.bytes / element.bytes));
    }
    return recipe;
}

} // namespace stagesim::sim::inputs
