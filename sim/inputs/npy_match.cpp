#include "sim/inputs/npy_match.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/inputs/scalar.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace stagesim::sim::inputs {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "a long double must hold any kernel's number");

long double number_in(std::uint64_t bits, const isa::Field& field) {
    if (isa::is_float(field.type)) {
        return isa::float_value(field.type, bits);
    }
    return field.is_unsigned ? static_cast<long double>(bits)
                             : static_cast<long double>(isa::sign_extend(bits, field.type));
}

std::string in_lower_case(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return name;
}

/// The place among the type's scalars at which each named member starts.
std::multimap<std::string, std::size_t> places_of_names(const isa::ElementType& type) {
    std::multimap<std::string, std::size_t> places;
    for (const isa::MemberName& member : type.member_names) {
        const auto first = std::ranges::lower_bound(type.fields, member.offset, {}, &isa::Field::offset);
        if (!member.name.empty()) {
            places.emplace(member.name, first - type.fields.begin());
        }
    }
    // The components of a vector have names too.
    constexpr std::string_view components = "xyzw";
    if (type.member_names.empty() && !type.is_opaque) {
        for (std::size_t place = 0; place < std::min(type.fields.size(), components.size()); ++place) {
            places.emplace(components.substr(place, 1), place);
        }
    }
    return places;
}

/// Fields go to members by position. A name that the struct also has must therefore be in the same place.
/// Case counts only if the struct has the very name, since it may have both `n` and `N`.
void require_names_in_place(const NpyHeader& header, const isa::ElementType& element) {
    const std::multimap<std::string, std::size_t> members = places_of_names(element);
    std::multimap<std::string, std::size_t> caseless;
    for (const auto& [name, place] : members) {
        caseless.emplace(in_lower_case(name), place);
    }
    for (const auto& [name, place] : places_of_names(header.item)) {
        const auto [first, end] = members.contains(name)
                                      ? members.equal_range(name)
                                      : std::as_const(caseless).equal_range(in_lower_case(name));
        const auto is_in_place = [wanted = place](const auto& member) {
            return member.second == wanted;
        };
        // NumPy, and so a saved buffer, numbers the fields that have no name.
        const bool is_unnamed = name == fmt::format("f{}", place);
        if (first != end && !is_unnamed && std::none_of(first, end, is_in_place)) {
            throw Error(fmt::format("'{}' is number {} in the array's records, but number {} in {}: save the "
                                    "fields in the kernel's order",
                                    name, place + 1, first->second + 1, element.name));
        }
    }
}

/// Whether elements of this many scalars divide the array along its axes, and so straddle no rows.
bool divides_into_elements(std::vector<std::uint64_t> shape, std::uint64_t scalars, bool has_padding) {
    std::erase(shape, 1);
    std::uint64_t row = 1;
    for (auto extent = shape.rbegin(); extent != shape.rend() && row < scalars; ++extent) {
        row *= *extent;
    }
    // A longer row is refused for float3, since it could be meant with or without the padding.
    return row == scalars || (!has_padding && (shape.empty() ? 1 : shape.back()) % scalars == 0);
}

} // namespace

void require_matching_layout(const NpyHeader& header, const isa::ElementType& element) {
    const std::vector<isa::Field>& given = header.item.fields;
    const auto can_give = [&](const isa::Field& from, const isa::Field& to) {
        return !element.is_opaque || (isa::size_of(from.type) == isa::size_of(to.type) &&
                                      isa::is_float(from.type) == isa::is_float(to.type));
    };
    if (header.is_structured || !is_uniform(element)) {
        if (!std::ranges::equal(given, element.fields, can_give)) {
            throw Error(fmt::format(
                "the array's records are not laid out like {}: a buffer that stagesim saves shows the layout",
                element.name));
        }
        require_names_in_place(header, element);
        return;
    }
    if (!can_give(given[0], element.fields[0])) {
        throw Error(
            fmt::format("the array holds {}, and the kernel takes bits whose type is not known: if the "
                        "array has the right bytes, save array.view('{}')",
                        numpy_name(given[0]), numpy_name(element.fields[0])));
    }
    if (!divides_into_elements(header.shape, element.fields.size(), packed(element).bytes != element.bytes)) {
        throw Error(fmt::format("an array of {} needs the shape (N, {}), and this one has ({})", element.name,
                                element.fields.size(), fmt::join(header.shape, ", ")));
    }
}

std::optional<std::uint64_t> same_number(std::uint64_t bits, const isa::Field& from, const isa::Field& to) {
    if (from.type == to.type && from.is_unsigned == to.is_unsigned) {
        return bits;
    }
    const long double number = number_in(bits, from);
    if (isa::is_float(to.type)) {
        const std::uint64_t converted = isa::float_bits(to.type, number);
        const bool is_same = std::isnan(number) || number_in(converted, to) == number;
        return is_same ? std::optional(converted) : std::nullopt;
    }
    const std::uint64_t mask = isa::value_mask(to.type);
    const auto highest = static_cast<long double>(to.is_unsigned ? mask : mask / 2);
    const long double lowest = to.is_unsigned ? 0 : -highest - 1;
    if (number != std::trunc(number) || number < lowest || number > highest) {
        return std::nullopt;
    }
    const auto magnitude = static_cast<std::uint64_t>(std::abs(number));
    return (number < 0 ? 0 - magnitude : magnitude) & mask;
}

} // namespace stagesim::sim::inputs
