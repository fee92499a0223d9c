#include "isa/passes/images/image_view.hpp"

#include <algorithm>
#include <cstddef>

namespace stagesim::isa::passes {
namespace {

constexpr std::uint32_t texel_word_bytes = 4;
constexpr std::size_t texel_words = 4;
constexpr std::array<std::uint32_t, 5> texel_sizes{1, 2, 4, 8, 16};

/// A number of two bits for each row of a table, by the row's distance from the value `first`.
template <class Table, class Key, class Number>
std::uint64_t packed_table(const Table& table, Key key, std::uint32_t first, Number number) {
    std::uint64_t packed = 0;
    for (const auto& row : table) {
        packed |= std::uint64_t{number(row)} << 2 * (static_cast<std::uint32_t>(row.*key) - first);
    }
    return packed;
}

Term look_up(Builder& builder, std::uint64_t packed, std::uint32_t first, const Term& key) {
    const Term table(builder, Value::immediate(Type::i64, packed), false);
    return (table >> ((key - first) * 2).convert(Type::i64)).convert(Type::i32) & 3;
}

Term texel_bytes_of(Builder& builder, const Term& order, const Term& type) {
    constexpr auto first_order = static_cast<std::uint32_t>(ChannelOrder::r);
    constexpr auto first_type = static_cast<std::uint32_t>(ChannelType::snorm_int8);
    const std::uint64_t channels =
        packed_table(channel_orders, &ChannelOrderInfo::order, first_order, [](const auto& row) {
            return static_cast<unsigned>(std::countr_zero(row.channels.size()));
        });
    const std::uint64_t bytes =
        packed_table(channel_types, &ChannelTypeInfo::type, first_type,
                     [](const auto& row) { return static_cast<unsigned>(std::countr_zero(row.bytes)); });
    const Term channel_shift = look_up(builder, channels, first_order, order);
    const Term byte_shift = look_up(builder, bytes, first_type, type);
    return order.constant(1) << (channel_shift + byte_shift);
}

} // namespace

ImageView::ImageView(Builder& builder, Value image, ImageShape shape)
    : builder(builder), shape(shape), image_(image), call_location_(builder.location()) {
    Location in_unit = builder.program().locations[call_location_];
    in_unit.is_in_texture_unit = true;
    builder.set_location(builder.intern(in_unit));
}

std::vector<Value> ImageView::load_from_descriptor(Type type, unsigned count, std::size_t offset) {
    const Value descriptor = compute(builder, Opcode::to_pointer, Type::pointer, {image_});
    return builder.load(
        type, count, descriptor,
        {.space = Space::global, .alignment = size_of(type), .offset = static_cast<std::int64_t>(offset)});
}

/// Neighbouring properties come by one load, since each load is checked.
void ImageView::load_property(ImageProperty property) {
    using enum ImageProperty;
    const auto load = [&](std::initializer_list<ImageProperty> loaded, Type type, std::size_t offset) {
        const std::vector<Value> values = load_from_descriptor(type, loaded.size(), offset);
        auto value = values.begin();
        for (const ImageProperty each : loaded) {
            properties_[each] = *value++;
        }
    };
    if (property == texels) {
        load({texels}, Type::i64, offsetof(TextureDescriptor, texels));
    } else if (property == slice_pitch) {
        load({slice_pitch}, Type::i64, offsetof(TextureDescriptor, layout.slice_pitch));
    } else if (property <= row_pitch) {
        load({width, height, depth, row_pitch}, Type::i32, offsetof(TextureDescriptor, layout.width));
    } else {
        load({channel_order, channel_type}, Type::i32, offsetof(TextureDescriptor, layout.format));
        properties_[texel_bytes] = texel_bytes_of(builder, get(channel_order), get(channel_type)).value();
    }
}

Term ImageView::get(ImageProperty property) {
    if (!properties_.contains(property) && is_texture()) {
        load_property(property);
    } else if (!properties_.contains(property)) {
        properties_[property] = builder.emit(Opcode::image_property,
                                             property == ImageProperty::slice_pitch ? Type::i64 : Type::i32,
                                             {image_, Value::i32(static_cast<int>(property))});
    }
    return term(properties_.at(property));
}

Term ImageView::size(unsigned axis) {
    constexpr std::array sizes{ImageProperty::width, ImageProperty::height, ImageProperty::depth};
    return get(sizes[axis]);
}

void ImageView::prepare() {
    using enum ImageProperty;
    for (const ImageProperty property :
         {width, height, depth, row_pitch, channel_order, channel_type, texel_bytes}) {
        get(property);
    }
    if (is_texture()) {
        get(texels);
    }
    if (axis_of(shape, coordinate_count(shape) - 1) == 2) {
        get(slice_pitch);
    }
}

std::vector<Value> ImageView::samplers() {
    const unsigned axes = coordinate_count(shape) - (has_layers(shape) ? 1 : 0);
    return load_from_descriptor(Type::i32, axes, offsetof(TextureDescriptor, samplers));
}

Term ImageView::is_inside(const TexelPlace& place) {
    Term inside = term(place[0]).as_unsigned() < size(0);
    for (unsigned coordinate = 1; coordinate < coordinate_count(shape); ++coordinate) {
        const unsigned axis = axis_of(shape, coordinate);
        inside = inside & (term(place[axis]).as_unsigned() < size(axis));
    }
    return inside;
}

Value ImageView::address_of(const TexelPlace& place) {
    constexpr std::array strides{ImageProperty::texel_bytes, ImageProperty::row_pitch,
                                 ImageProperty::slice_pitch};
    const auto bytes_along = [&](unsigned axis) {
        const Term index = term(place[axis]).as_unsigned().convert(Type::i64);
        return index * get(strides[axis]).as_unsigned().convert(Type::i64);
    };
    Term offset = bytes_along(0);
    for (unsigned coordinate = 1; coordinate < coordinate_count(shape); ++coordinate) {
        offset = offset + bytes_along(axis_of(shape, coordinate));
    }
    const Value first =
        is_texture() ? builder.emit(Opcode::to_pointer, Type::pointer, {get(ImageProperty::texels).value()})
                     : Value::address(builder.program().parameters[image_.bits].array);
    return builder.element_address(first, offset.value(), 1);
}

std::vector<Value> ImageView::convert(Opcode opcode, const std::vector<Value>& values) {
    Instruction conversion{
        opcode, {}, {get(ImageProperty::channel_order).value(), get(ImageProperty::channel_type).value()}};
    for (const Value& value : values) {
        conversion.operands.push_back(value);
        conversion.results.push_back(builder.program().add_register(Type::i32));
    }
    builder.append(conversion);
    return conversion.results;
}

/// The format is known only at launch, so there is an access for each size of texel, of which one is made.
void ImageView::append_access(Instruction access, std::uint32_t texel_bytes, Value is_inside) {
    const Term fits = get(ImageProperty::texel_bytes).equals(texel_bytes);
    access.guard = is_inside == Value::predicate(true) ? fits.value() : (fits & term(is_inside)).value();
    access.attributes = {.space = Space::global, .alignment = texel_bytes, .is_texel = true};
    // The texture cache misses the writes of the same launch.
    access.attributes.is_read_only =
        is_texture() || builder.program().parameters[image_.bits].image->access == ImageAccess::read_only;
    const LocationId in_unit = builder.location();
    builder.set_location(call_location_);
    builder.append(std::move(access));
    builder.set_location(in_unit);
}

Color ImageView::read(const TexelPlace& place, Value is_inside) {
    const auto zeroed = [&](Type type) {
        return builder.emit(Opcode::move, type, {Value::immediate(type, 0)});
    };
    const Value address = address_of(place);
    std::vector<Value> words(texel_words);
    std::ranges::generate(words, [&] { return zeroed(Type::i32); });
    std::vector<Value> parts_of_word;
    for (const std::uint32_t bytes : texel_sizes) {
        std::vector<Value> loaded(words.begin(), words.begin() + bytes / texel_word_bytes);
        if (loaded.empty()) {
            loaded.push_back(parts_of_word.emplace_back(zeroed(integer_of_bits(8 * bytes))));
        }
        append_access({Opcode::load, loaded, {address}}, bytes, is_inside);
    }
    for (const Value& part : parts_of_word) {
        const Term extended = term(part).as_unsigned().convert(Type::i32);
        words[0] = (term(words[0]) | extended).value();
    }
    // Zeros decode to OpenCL's border colour, and a texture object has one of its own.
    Color color = convert(Opcode::decode_texel, words);
    if (is_texture() && shape != ImageShape::image1d_buffer) {
        const Value is_outside = (~term(is_inside)).value();
        load_from_descriptor(Type::i32, color.size(), offsetof(TextureDescriptor, border_color));
        Instruction& load = builder.program().blocks[builder.block()].instructions.back();
        load.results = color;
        load.guard = is_outside;
    }
    return color;
}

void ImageView::write(const TexelPlace& place, const Color& color, Value is_inside) {
    const Value address = address_of(place);
    const std::vector<Value> words = convert(Opcode::encode_texel, color);
    for (const std::uint32_t bytes : texel_sizes) {
        std::vector<Value> operands{address};
        operands.insert(operands.end(), words.begin(), words.begin() + bytes / texel_word_bytes);
        if (bytes < texel_word_bytes) {
            operands.push_back(term(words[0]).convert(integer_of_bits(8 * bytes)).value());
        }
        append_access({Opcode::store, {}, operands}, bytes, is_inside);
    }
}

void ImageView::report_if(const Term& condition, ImageProblem problem, const TexelPlace& numbers) {
    if (condition.value() != Value::predicate(false)) {
        builder.append(
            {.opcode = Opcode::image_fault,
             .operands = {image_, Value::i32(static_cast<int>(problem)), numbers[0], numbers[1], numbers[2]},
             .guard = condition.value()});
    }
}

} // namespace stagesim::isa::passes
