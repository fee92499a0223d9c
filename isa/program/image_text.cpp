#include "isa/program/image_text.hpp"

#include "isa/program/address.hpp"
#include "isa/program/builder.hpp"
#include "isa/program/image_operations.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <vector>

namespace stagesim::isa {
namespace {

/// By half of the mode's value.
constexpr std::array<std::string_view, 5> address_mode_names{"none", "clamp_to_edge", "clamp", "repeat",
                                                             "mirrored_repeat"};
/// A kernel's coordinates are ints.
constexpr std::uint64_t largest_side = std::numeric_limits<std::int32_t>::max();

std::string_view first_word(std::string_view text, char separator) {
    return text.substr(0, text.find(separator));
}

std::string_view take_word(std::string_view& text, char separator) {
    const std::string_view word = first_word(text, separator);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    return word;
}

std::optional<std::uint64_t> whole_number(std::string_view word) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

template <class Table>
std::string names_in(const Table& table) {
    std::vector<std::string_view> names(table.size());
    std::ranges::transform(table, names.begin(), [](const auto& row) { return row.name; });
    return fmt::format("{}", fmt::join(names, ", "));
}

std::array<std::uint32_t, 3> parse_size(std::string_view text, ImageShape shape) {
    std::vector<std::uint64_t> sides;
    for (std::string_view rest = text; !rest.empty() || sides.empty();) {
        sides.push_back(whole_number(take_word(rest, 'x')).value_or(0));
    }
    // Three numbers are always x, y and z.
    if (shape == ImageShape::image1d_array && sides.size() == 2) {
        sides.insert(sides.begin() + 1, 1);
    }
    std::array<std::uint32_t, 3> size{1, 1, 1};
    bool is_valid =
        sides.size() <= size.size() && std::ranges::min(sides) > 0 && std::ranges::max(sides) <= largest_side;
    sides.resize(size.size(), 1);
    for (unsigned coordinate = 0; coordinate < coordinate_count(shape); ++coordinate) {
        size[axis_of(shape, coordinate)] = sides[axis_of(shape, coordinate)];
    }
    is_valid = is_valid && std::ranges::equal(size, sides);
    if (!is_valid) {
        constexpr std::array examples{"256", "64x32", "64x32x8"};
        throw Error(fmt::format("'{}' is no size for an {}: write it like {}", text, name_of(shape),
                                examples[coordinate_count(shape) - 1]));
    }
    return size;
}

std::optional<ImageFormat> take_format(std::string_view& text) {
    const auto* const order =
        std::ranges::find(channel_orders, first_word(text, ':'), &ChannelOrderInfo::name);
    if (order == channel_orders.end()) {
        return std::nullopt;
    }
    take_word(text, ':');
    const auto* const type = std::ranges::find(channel_types, take_word(text, ':'), &ChannelTypeInfo::name);
    if (type == channel_types.end()) {
        throw Error(fmt::format("after the channel order comes a channel type: {}", names_in(channel_types)));
    }
    if (!is_supported({order->order, type->type})) {
        throw Error(
            fmt::format("OpenCL has no {} images of {}: choose r, rg or rgba", order->name, type->name));
    }
    return ImageFormat{order->order, type->type};
}

void take_pitches(std::string_view& text, ImageLayout& layout) {
    const auto take_number = [&]() -> std::optional<std::uint64_t> {
        return whole_number(first_word(text, ':')) ? whole_number(take_word(text, ':')) : std::nullopt;
    };
    const std::uint32_t bytes = texel_bytes(layout.format);
    const std::uint64_t row = take_number().value_or(std::uint64_t{layout.width} * bytes);
    const std::uint64_t slice = take_number().value_or(row * layout.height);
    if (row > std::numeric_limits<std::uint32_t>::max() || slice > largest_array / layout.depth) {
        throw Error("the image is larger than memory can hold");
    }
    layout.row_pitch = row;
    layout.slice_pitch = slice;
    if (!is_usable(layout) || row % bytes != 0 || slice % bytes != 0) {
        throw Error(
            fmt::format("each pitch must hold a whole row or slice, and be a multiple of {} bytes", bytes));
    }
}

template <class Number>
std::vector<Number> in_coordinates(ImageShape shape, const std::array<Number, 3>& along_axes) {
    std::vector<Number> numbers(coordinate_count(shape));
    for (unsigned coordinate = 0; coordinate < numbers.size(); ++coordinate) {
        numbers[coordinate] = along_axes[axis_of(shape, coordinate)];
    }
    return numbers;
}

} // namespace

ImageFormat usual_format(const ImageType& type) {
    const ColorType color = type.color.value_or(ColorType::floating);
    return {ChannelOrder::rgba, std::ranges::find(channel_types, color, &ChannelTypeInfo::color)->type};
}

ImageText parse_image(std::string_view text, const ImageType& type) {
    const auto [width, height, depth] = parse_size(take_word(text, ':'), type.shape);
    ImageLayout layout{.width = width, .height = height, .depth = depth};
    const std::optional<ImageFormat> format = take_format(text);
    const std::string_view second_word =
        first_word(text.substr(std::min(text.find(':'), text.size() - 1) + 1), ':');
    if (!format && std::ranges::count(channel_types, second_word, &ChannelTypeInfo::name) > 0) {
        throw Error(
            fmt::format("before the channel type comes a channel order: {}", names_in(channel_orders)));
    }
    layout.format = format.value_or(usual_format(type));
    take_pitches(text, layout);
    return {layout, std::string(text)};
}

ElementType texel_type(ImageFormat format) {
    const ChannelTypeInfo& channel = info(format.type);
    const bool holds_floats = channel.color == ColorType::floating && !channel.is_normalized;
    const std::array integers{Type::i8, Type::i16, Type::i32};
    const std::array floats{Type::f16, Type::f16, Type::f32};
    return element_type((holds_floats ? floats : integers)[channel.bytes / 2],
                        !holds_floats && !channel.is_signed, info(format.order).channels.size());
}

std::string texel_argument(const ImageText& image) {
    std::string contents = image.contents.empty() ? "zeros" : image.contents;
    if (contents.ends_with(".npy") || contents.starts_with('@')) {
        return contents;
    }
    const std::string form = contents.substr(0, contents.find(':'));
    if (form != "zeros" && form != "noinit" && form != "fill" && form != "iota" && form != "random") {
        throw Error(fmt::format(
            "'{}' is no contents for an image: give zeros, noinit, fill:V, iota, random, a .npy file "
            "or @OTHER",
            contents));
    }
    const std::uint64_t texels = image_bytes(image.layout) / texel_bytes(image.layout.format);
    return fmt::format("{}:{}{}", form, texels, contents.substr(form.size()));
}

std::uint32_t parse_sampler(std::string_view text) {
    // A host program gives the bits.
    if (const std::optional<std::uint64_t> bits = whole_number(text)) {
        const std::uint64_t filter =
            *bits & ~std::uint64_t{sampler_bits::normalized | sampler_bits::address_mode};
        if ((filter == sampler_bits::nearest || filter == sampler_bits::linear) &&
            (*bits & sampler_bits::address_mode) / 2 < address_mode_names.size()) {
            return *bits;
        }
    }
    bool is_normalized = false;
    bool is_linear = false;
    AddressMode mode = AddressMode::clamp_to_edge;
    while (!text.empty()) {
        const std::string_view word = take_word(text, ',');
        const auto* const named = std::ranges::find(address_mode_names, word);
        if (named != address_mode_names.end()) {
            mode = static_cast<AddressMode>(2 * (named - address_mode_names.begin()));
        } else if (word == "normalized") {
            is_normalized = true;
        } else if (word == "linear" || word == "nearest") {
            is_linear = word == "linear";
        } else {
            throw Error(
                fmt::format("a sampler is a list such as linear,repeat,normalized. Its filter is nearest or "
                            "linear, and its addressing mode is one of {}",
                            fmt::join(address_mode_names, ", ")));
        }
    }
    return make_sampler(is_normalized, mode, is_linear);
}

std::string sampler_text(std::uint32_t sampler) {
    const std::size_t mode = (sampler & sampler_bits::address_mode) / 2;
    return fmt::format("{},{}{}", (sampler & sampler_bits::linear) != 0 ? "linear" : "nearest",
                       address_mode_names[mode < address_mode_names.size() ? mode : 0],
                       (sampler & sampler_bits::normalized) != 0 ? ",normalized" : "");
}

std::string_view name_of(ImageShape shape) {
    constexpr std::array names{"image1d_t", "image1d_buffer_t", "image1d_array_t",
                               "image2d_t", "image2d_array_t",  "image3d_t"};
    return names[static_cast<unsigned>(shape)];
}

std::string_view suffix_of(ColorType color) {
    constexpr std::array suffixes{"f", "i", "ui"};
    return suffixes.at(static_cast<unsigned>(color));
}

std::string size_text(ImageShape shape, const ImageLayout& layout) {
    return fmt::format(
        "{}", fmt::join(in_coordinates(shape, std::array{layout.width, layout.height, layout.depth}), "x"));
}

std::string texel_text(ImageShape shape, const std::array<std::int32_t, 3>& texel) {
    return fmt::format("({})", fmt::join(in_coordinates(shape, texel), ","));
}

} // namespace stagesim::isa
